"""Charts as SVG, drawn by leather. They need no script, so they show in print and in previews."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence

import leather

from topictide.report.model import Report
from topictide.report.wording import Wording

# Told apart by lightness as well as hue, for print and for colour-blind readers.
COLOURS = ("#0b5563", "#d9622b", "#3d9fd1", "#8c4a8f", "#b5a018")
LONG_DECIMAL = re.compile(r"(\.\d)\d+")
LEFT, RIGHT, TOP, BOTTOM = 40, 22, 10, 26
# The room that a date under the axis needs.
LABEL_WIDTH = 70


def sparkline(values: Sequence[int], highlighted_from: int) -> str:
    """Small columns, those from an index on in the accent colour. It stretches to its box."""
    width, height, highest = 6 * len(values), 30, max(values, default=0)
    if not highest:
        return ""
    names = [str(place) for place in range(len(values))]
    # The ticker would round a count's scale up; shares of the highest fill the box.
    series = leather.Series(
        [(name, value / highest or None) for name, value in zip(names, values, strict=True)]
    )
    shape = leather.Columns(lambda datum: COLOURS[0] if datum.i >= highlighted_from else "#b3c7cb")
    root = _svg(width, height, preserveAspectRatio="none")
    root.append(shape.to_svg(width, height, leather.Ordinal(names), leather.Linear(0, 1), series, None))
    return _text(root)


def trend_chart(report: Report, width: int, height: int) -> str:
    """A line for each of the first leading topics, in COLOURS; nothing if there is no line to draw."""
    if not (report.trend and report.hot and len(report.trend.first_days) > 1):
        return ""
    labels = [Wording(report).column(day) for day in report.trend.first_days]
    rows = [topic.trend for topic, _ in report.groups[: len(COLOURS)]]
    inner = width - LEFT - RIGHT, height - TOP - BOTTOM
    places = list(range(1, len(labels) + 1))
    x_scale, y_scale = leather.Ordinal(places), leather.Linear(0, max(4, *map(max, rows)))
    stride = -(-len(places) * LABEL_WIDTH // inner[0])
    x_axis = leather.Axis(places[::-stride], lambda place, *_: labels[place - 1])
    y_axis = leather.Axis(
        [tick for tick in y_scale.ticks() if tick % 1 == 0], lambda value, *_: f"{value:.0f}"
    )
    root = _svg(width, height, width=str(width), height=str(height))
    ET.SubElement(root, "rect", width="100%", height="100%", fill="#fff")
    plot = ET.SubElement(root, "g", transform=f"translate({LEFT} {TOP})")
    plot.set("stroke-linejoin", "round")
    plot.append(x_axis.to_svg(*inner, x_scale, "bottom"))
    plot.append(y_axis.to_svg(*inner, y_scale, "left"))
    for label in plot.iter("text"):
        label.attrib |= {"font-family": "sans-serif", "font-size": "11", "fill": "#5f6b70"}
    for row, colour in reversed(list(zip(rows, COLOURS, strict=False))):
        series = leather.Series(list(zip(places, row, strict=True)))
        plot.append(leather.Line(colour, 2).to_svg(*inner, x_scale, y_scale, series, None))
    return _text(root)


def _svg(box_width: int, box_height: int, /, **attributes: str) -> ET.Element:
    return ET.Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {box_width} {box_height}"} | attributes,
    )


def _text(root: ET.Element) -> str:
    return LONG_DECIMAL.sub(r"\1", ET.tostring(root, encoding="unicode"))
