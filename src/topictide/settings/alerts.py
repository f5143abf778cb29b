"""The [alerts] table."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from topictide.settings.section import Section

VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
Subject = Literal["topics", "watches", "sources", "digest"]


class Channel(Section, frozen=True):
    """Where alerts go. Its address and secret are in the environment, under the names given here."""

    type: Literal["feishu", "dingtalk", "wecom", "webhook", "apprise"]
    url_env: str
    secret_env: str | None = None
    name: str | None = None
    send: Annotated[tuple[Subject, ...], Meta(min_length=1)] = ("topics", "watches", "sources", "digest")

    def __post_init__(self) -> None:
        for setting, variable in (("url_env", self.url_env), ("secret_env", self.secret_env)):
            # The value is not quoted, as it may be the secret itself.
            if variable is not None and not VARIABLE.fullmatch(variable):
                raise ValueError(f"{setting} takes the name of an environment variable, in capitals")
        if self.secret_env and self.type in ("wecom", "apprise"):
            raise ValueError(f"a {self.type} channel signs nothing; remove secret_env")

    @property
    def label(self) -> str:
        """What its deliveries are recorded under."""
        return self.name or self.type


class AlertSettings(Section, frozen=True):
    """Where alerts go."""

    channels: tuple[Channel, ...] = ()
    mask: bool = True

    def __post_init__(self) -> None:
        labels = [channel.label for channel in self.channels]
        if repeated := [label for label in labels if labels.count(label) > 1]:
            raise ValueError(f"two channels are called {repeated[0]!r}; give each a name of its own")
