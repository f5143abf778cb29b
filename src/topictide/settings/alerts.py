"""The [alerts] table."""

from topictide.settings.section import Section


class AlertSettings(Section):
    """Where alerts go."""
