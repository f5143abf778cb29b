"""Charts as SVG, drawn by leather. They need no script, so they show in print and in previews."""

import math
import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence, Sized
from itertools import accumulate
from operator import add

import leather

from topictide.report.model import Report, Topic
from topictide.report.wording import Wording

# Told apart by lightness as well as hue, for print and for colour-blind readers.
COLOURS = ("#0b5563", "#4fa3a5", "#c2dbd5", "#eab464", "#c65f2e")
PAST_COLOUR = "#b3c7cb"
# No scale ends below this, so that a single document looks small.
LOWEST_TOP = 4
LONG_DECIMAL = re.compile(r"(\.\d)\d+")
LEFT, RIGHT, TOP, BOTTOM = 40, 22, 10, 26
# The room that a date under the axis needs.
LABEL_WIDTH = 70


def sparkline(values: Sequence[int], highlighted_from: int) -> str:
    """Small columns, those from an index on in the accent colour. It stretches to its box."""
    if not any(values):
        return ""
    width, height, highest = 6 * len(values), 30, max(*values, LOWEST_TOP)
    root = _svg(width, height, preserveAspectRatio="none")
    # Leather would round a count's scale up; shares of the highest fill the box.
    shares = [value / highest for value in values]
    shape = leather.Columns(lambda datum: COLOURS[0] if datum.i >= highlighted_from else PAST_COLOUR)
    root.append(_draw(shape, shares, leather.Linear(0, 1), width, height))
    return _text(root)


def charted(report: Report) -> list[Topic]:
    """The topics in the chart, one for each colour."""
    return [topic for topic, _ in report.groups[: len(COLOURS)]]


def trend_chart(report: Report, width: int, height: int, *, with_legend: bool = False) -> str:
    """Stacked columns, since lines of small counts lie on each other. Nothing if there is no trend to see."""
    topics = charted(report)
    if not (report.trend and any(any(t.trend) for t in topics)):
        return ""
    stacks = list(accumulate((topic.trend for topic in topics), lambda below, row: [*map(add, below, row)]))
    scale = leather.Linear(0, max(*stacks[-1], LOWEST_TOP))
    inner = width - LEFT - RIGHT, height - TOP - BOTTOM * (1 + with_legend)
    root = _svg(width, height, width=str(width), height=str(height))
    ET.SubElement(root, "rect", width="100%", height="100%", fill="#fff")
    plot = ET.SubElement(root, "g", transform=f"translate({LEFT} {TOP})")
    plot.extend(_axes([Wording(report).column(day) for day in report.trend.first_days], scale, *inner))
    for place, topic in reversed(list(enumerate(topics))):
        plot.append(_draw(leather.Columns(COLOURS[place]), stacks[place], scale, *inner))
        if with_legend:
            x, y = place * LABEL_WIDTH, height - BOTTOM
            ET.SubElement(plot, "rect", x=str(x), y=str(y - 4), width="12", height="12", fill=COLOURS[place])
            ET.SubElement(plot, "text", x=str(x + 18), y=str(y + 6)).text = str(topic.rank)
    for label in plot.iter("text"):
        label.attrib |= {"font-family": "sans-serif", "font-size": "11", "fill": "#5f6b70"}
    return _text(root)


def _axes(labels: Sequence[str], scale: leather.Linear, width: int, height: int) -> list[ET.Element]:
    places = _places(labels)
    stride = math.ceil(len(places) * LABEL_WIDTH / width)
    dates = leather.Axis(places[::-stride], lambda place, *_: labels[int(place)])
    counts = leather.Axis([tick for tick in scale.ticks() if tick % 1 == 0], lambda value, *_: f"{value:.0f}")
    bottom = dates.to_svg(width, height, leather.Ordinal(places), "bottom")
    for line in bottom.iter("line"):
        line.set("stroke", "none")
    return [bottom, counts.to_svg(width, height, scale, "left")]


def _draw(
    shape: leather.Columns, values: Sequence[float], scale: leather.Linear, width: int, height: int
) -> ET.Element:
    places = _places(values)
    series = leather.Series(list(zip(places, values, strict=True)))
    return shape.to_svg(width, height, leather.Ordinal(places), scale, series, None)


def _places(columns: Sized) -> list[str]:
    return [str(place) for place in range(len(columns))]


def _svg(box_width: int, box_height: int, /, **attributes: str) -> ET.Element:
    return ET.Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {box_width} {box_height}"} | attributes,
    )


def _text(root: ET.Element) -> str:
    return LONG_DECIMAL.sub(r"\1", ET.tostring(root, encoding="unicode"))
