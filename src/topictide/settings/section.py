"""What every table of topictide.toml has in common."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of settings, in which an unknown name is an error."""


def check_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError(f"unknown timezone {name!r}; use a name such as Asia/Shanghai") from error
