"""The [[sources]] tables."""

from topictide.settings.section import Section, check_zone


class Source(Section):
    """A site, feed, sitemap, file or folder, with what the user has said about it."""

    location: str
    name: str | None = None
    timezone: str | None = None

    # Files and folders.
    columns: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)
    keep: tuple[str, ...] = ()
    date_order: str | None = None

    def __post_init__(self) -> None:
        if self.timezone:
            check_zone(self.timezone)

    @property
    def is_web(self) -> bool:
        return self.location.lower().startswith(("http://", "https://"))
