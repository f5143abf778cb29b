"""The report as one HTML file, with no script and nothing to fetch."""

import re
from bisect import bisect_right

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from topictide.report import charts
from topictide.report.escaping import plain
from topictide.report.model import FOLDED_SHOWN, Report
from topictide.report.wording import Wording

TIBETAN = re.compile("[\u0f00-\u0fff]+(?: +[\u0f00-\u0fff]+)*")
WIDE, NARROW = (920, 250), (350, 210)


def to_html(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("topictide.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["text"] = _text
    words = Wording(report)
    current = _first_current_column(report)
    return environment.get_template("report.html").render(
        report=report,
        say=words,
        colours=charts.COLOURS,
        lowest_top=charts.LOWEST_TOP,
        current=current,
        sparkline=lambda topic: Markup(charts.sparkline(topic.trend, current)),
        charts=[Markup(charts.trend_chart(report, *size)) for size in (WIDE, NARROW)],
        folded_shown=FOLDED_SHOWN,
        detailed={topic.topic_id for topic in report.hot},
    )


def _text(text: str) -> Markup:
    """Users' text, with Tibetan marked so that it gets its own font, size and line height."""
    return Markup(TIBETAN.sub(r'<span lang="bo">\g<0></span>', str(escape(plain(text)))))


def _first_current_column(report: Report) -> int:
    first = report.scope.span.first_day
    return max(bisect_right(report.trend.first_days, first) - 1, 0) if report.trend and first else 0
