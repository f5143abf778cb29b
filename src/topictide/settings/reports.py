"""The [report] table."""

from typing import Annotated, Literal

from msgspec import Meta

from topictide.settings.section import Section


class ReportSettings(Section, frozen=True):
    """How reports are written."""

    title: str | None = None
    language: Literal["auto", "zh", "en"] = "auto"
    period: Literal["auto", "day", "week", "month", "all"] = "auto"
    top: Annotated[int, Meta(ge=1, le=1000)] = 15
    formats: Annotated[
        tuple[Literal["html", "md", "docx", "xlsx", "csv", "json"], ...], Meta(min_length=1)
    ] = ("html",)
    mask: bool = True
    sheet_documents: Annotated[int, Meta(ge=1)] = 1000
