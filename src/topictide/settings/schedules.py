"""The [schedule] table."""

import re
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from topictide.settings.section import Section


class ScheduleSettings(Section, frozen=True):
    """When `serve` runs and reports, in the workspace's zone."""

    every_minutes: Annotated[int, Meta(ge=1, le=366 * 24 * 60)] | None = None
    cron: str | None = None
    reports: tuple[Literal["day", "week", "month"], ...] = ("day", "week", "month")
    report_time: str = "08:00"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", self.report_time):
            raise ValueError(f'report_time is {self.report_time!r}; write it as "08:00"')
        if self.cron is not None:
            if self.every_minutes:
                raise ValueError("set cron or every_minutes, not both")
            check_cron(self.cron)


def check_cron(cron: str) -> None:
    """Refuse a line that croniter, by which Prefect schedules, cannot read or would read at random."""
    from croniter import croniter  # Few workspaces have a cron line, and every command reads the settings.

    try:
        if len(cron.split()) != 5:
            raise ValueError("it needs five fields")
        if re.search(r"\b[hr]\b", cron, re.IGNORECASE):
            raise ValueError("H and R name no time")
        croniter(cron, datetime.now()).get_next()
    except ValueError as error:
        raise ValueError(f'cron is {cron!r} ({error}); write it as "*/30 7-22 * * *"') from error
