"""The two sheets that a message office expects."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import xlsxwriter

from topictide.report.escaping import plain
from topictide.report.model import Message, Report, Topic
from topictide.report.subject import subject
from topictide.report.wording import Wording

# The office's own names for them, whatever the language of the headers.
TOPIC_SHEET, MESSAGE_SHEET = "热点问题表", "热点问题留言明细表"
# Excel refuses more than 32,767 UTF-16 units in a cell.
MOST_CHARACTERS = 16_383


@dataclass(frozen=True)
class Column:
    header: str
    width: int
    values: Sequence[object]
    number_format: str = "General"


def to_xlsx(report: Report, messages: Sequence[Message]) -> bytes:
    say, content = Wording(report), io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True}) as book:
        book.set_properties(
            {"title": " · ".join(map(plain, (say.heading, *say.conditions))), "comments": say.signature}
        )
        _add_sheet(book, TOPIC_SHEET, _topic_columns(say, report.hot[: report.top], messages), wrap=True)
        _add_sheet(book, MESSAGE_SHEET, _message_columns(say, messages), wrap=False)
    return content.getvalue()


def _topic_columns(say: Wording, topics: Sequence[Topic], messages: Sequence[Message]) -> list[Column]:
    listed = Counter(message.topic_id for message in messages)
    columns = [
        Column(say("sheet_rank"), 11, [topic.rank for topic in topics]),
        Column(say("sheet_id"), 10, [topic.topic_id for topic in topics]),
        Column(say("sheet_heat"), 11, [topic.heat for topic in topics], "0.00%"),
        Column(say("sheet_range"), 26, [_time_range(say, topic) for topic in topics]),
        Column(say("sheet_subject"), 26, [subject(topic) for topic in topics]),
        Column(say("sheet_description"), 50, [topic.full_title for topic in topics]),
        Column(say("sheet_count"), 11, [topic.attention for topic in topics]),
    ]
    columns += [
        Column(say(name), 10, [topic.measure(name) for topic in topics], "0.0" if name == "burst" else "0")
        for name in say.measures
        if name != "attention"
    ]
    if any(listed[topic.topic_id] < topic.attention for topic in topics):
        columns.append(Column(say("sheet_listed"), 14, [listed[topic.topic_id] for topic in topics]))
    return columns


def _message_columns(say: Wording, messages: Sequence[Message]) -> list[Column]:
    kept = dict.fromkeys(name for message in messages for name in message.kept)
    optional = [
        Column(say("likes"), 10, [message.likes for message in messages]),
        Column(say("dislikes"), 10, [message.dislikes for message in messages]),
        Column(say("source"), 18, [message.source for message in messages]),
        Column(say("sheet_link"), 40, [message.url for message in messages]),
        *(Column(name, 16, [message.kept.get(name) for message in messages]) for name in kept),
    ]
    return [
        Column(say("sheet_id"), 10, [message.topic_id for message in messages]),
        Column(say("sheet_document"), 14, [message.external_id for message in messages]),
        Column(say("sheet_title"), 50, [message.title for message in messages]),
        Column(say("sheet_time"), 20, [message.counted_at for message in messages], "yyyy/mm/dd hh:mm:ss"),
        Column(say("sheet_text"), 80, [message.text.strip() for message in messages]),
        *(column for column in optional if any(value is not None for value in column.values)),
    ]


def _time_range(say: Wording, topic: Topic) -> str:
    if topic.first_at is None or topic.last_at is None:
        return ""
    return f"{topic.first_at:%Y/%m/%d}{say('to')}{topic.last_at:%Y/%m/%d}"


def _add_sheet(book: xlsxwriter.Workbook, name: str, columns: Sequence[Column], *, wrap: bool) -> None:
    sheet = book.add_worksheet(name)
    header = book.add_format({"bold": True, "font_color": "white", "bg_color": "#0b5563"})
    for place, column in enumerate(columns):
        style = book.add_format({"num_format": column.number_format, "valign": "top", "text_wrap": wrap})
        sheet.set_column(place, place, column.width)
        sheet.write_string(0, place, _cell_text(column.header), header)
        for row, value in enumerate(column.values, 1):
            if isinstance(value, str):
                # write() would make formulas and links of users' text.
                sheet.write_string(row, place, _cell_text(value), style)
            elif isinstance(value, int | float | datetime):
                sheet.write(row, place, value, style)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(columns[0].values), len(columns) - 1)


def _cell_text(text: str) -> str:
    text = plain(text)[:MOST_CHARACTERS]
    # XlsxWriter takes a string of this shape for its own rich-text XML, and would not escape it.
    return text + " " if text.startswith("<r>") and text.endswith("</r>") else text
