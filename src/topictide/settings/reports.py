"""The [report] table."""

from topictide.settings.section import Section


class ReportSettings(Section):
    """How reports are written."""
