"""The time that a page shows beside its headline, or at either end of its text."""

import re

from turbohtml import Element

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Layout, Line, tidy
from topictide.collect.clean.page_times import MAX_DATELINE, TimeReader, most_exact
from topictide.collect.times import StatedTime

# Everything here is counted in lines of distance from the headline. A dateline is at most this far:
REACH = 13
# Handicaps. Above the headline is where a site shows today's date.
FROM_START, FROM_END, ABOVE_HEADLINE, SAYS_UPDATED = 2, 8, 4, 4
# Advantages.
SAYS_PUBLISHED, HAS_CLOCK, IS_MARKED_UP = 8, 3, 2
# A dateline with no box of its own may share one of this many lines with the headline.
HEADER_LINES = 3

MAY_HOLD_TIME = re.compile(
    r"\d{4}|\d ?[-/.:月]|[前昨今刚剛〇○]|ago|day|now|\d\w{0,2} [A-Z]\w\w|[A-Z]\w\w\w{0,6}\.? \d"
)


def find_dateline(
    layout: Layout, headline: Line | None, text: list[Line], reader: TimeReader
) -> StatedTime | None:
    ranked = []
    for index, distance in _distances(headline, text, len(layout.lines)).items():
        line, previous = layout.lines[index], layout.lines[max(0, index - 1)]
        if line is headline or line.size > MAX_DATELINE or not MAY_HOLD_TIME.search(line.text):
            continue
        if stated := _time_in(line, reader):
            advantage = _advantage(line, previous, stated)
            if advantage is not None and distance - advantage <= REACH:
                ranked.append((distance - advantage, stated))
    return most_exact(stated for _, stated in sorted(ranked, key=lambda pair: pair[0]))


def _distances(headline: Line | None, text: list[Line], line_count: int) -> dict[int, int]:
    anchors = [(headline.index + 1, 0)] if headline else []
    anchors += [(text[0].index, FROM_START), (text[-1].index, FROM_END)] if text else []
    distances: dict[int, int] = {}
    for anchor, handicap in anchors:
        for index in range(max(0, anchor - REACH), min(line_count, anchor + REACH)):
            is_above = headline is not None and index < headline.index
            distance = abs(index - anchor) + handicap + ABOVE_HEADLINE * is_above
            distances[index] = min(distance, distances.get(index, distance))
    return distances


def _time_in(line: Line, reader: TimeReader) -> StatedTime | None:
    label = rules.PUBLISHED_LABEL.search(line.text)
    element = _time_element(line)
    labelled = reader.text(line.text[label.end() :]) if label else None
    return most_exact([reader.element(element) if element else None, labelled or reader.text(line.text)])


def _time_element(line: Line) -> Element | None:
    if line.box.height > HEADER_LINES:
        return None
    element = line.box.element.closest("time") or line.box.element.select_one("time[datetime], abbr[title]")
    return element if element and (line.box.height == 1 or tidy(element.text) in line.text) else None


def _advantage(line: Line, previous: Line, stated: StatedTime) -> int | None:
    """None for a date within a sentence, or beside a link to another article."""
    # In a table, the label is the cell before.
    wording = f"{previous.text} {line.text}" if previous.size < 20 else line.text
    if rules.PUBLISHED_LABEL.search(wording):
        return SAYS_PUBLISHED + HAS_CLOCK * stated.has_time
    is_named = any(box.is_named("time") for box in line.box.outwards(max_height=2))
    is_marked_up = is_named or _time_element(line) is not None
    if not is_marked_up and (line.is_headline_link or (previous.is_headline_link and not stated.has_time)):
        return None
    if (
        not is_marked_up
        and line.is_sentence
        and (not stated.has_time or line.text.endswith(("。", "：", ":")))
    ):
        return None
    is_update = rules.MODIFIED_LABEL.search(wording) is not None
    return HAS_CLOCK * stated.has_time + IS_MARKED_UP * is_marked_up - SAYS_UPDATED * is_update
