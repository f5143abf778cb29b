"""The [schedule] table."""

from topictide.settings.section import Section


class ScheduleSettings(Section):
    """When `serve` runs and reports."""
