"""The sections that divide a brief by theme, place, source or kept column."""

from topictide.report.blocks import Block, Cell, Column, Paragraph, Section, Table, Words
from topictide.report.captions import ListCaptions, percent
from topictide.report.model import Breakdown, Part, Report

KEYWORDS = 6


def breakdown_sentence(report: Report, say: ListCaptions, breakdown: Breakdown) -> str:
    """What dominates, for the report's opening."""
    total = report.totals.document_count
    largest = [
        say("part_count", part.name, part.document_count, percent(part.document_count, total))
        for part in breakdown.parts[:3]
    ]
    return say("largest_parts", say.division(breakdown.by), say.series(largest)) if len(largest) > 1 else ""


def breakdown_tables(report: Report, say: ListCaptions) -> Section:
    return Section("", [_table(report, say, each, number) for number, each in enumerate(report.breakdowns)])


def breakdown_details(report: Report, say: ListCaptions) -> Section:
    sections = [
        Section(
            say("part_details", say.division(breakdown.by)),
            [_part(report, say, part, number, place) for place, part in enumerate(breakdown.parts, 1)],
        )
        for number, breakdown in enumerate(report.breakdowns)
    ]
    return Section("", sections)


def _change(part: Part) -> str:
    return f"{part.document_count - part.previous_count:+,}".replace("+0", "0", 1)


def _table(report: Report, say: ListCaptions, breakdown: Breakdown, number: int) -> Section:
    total, noun = report.totals.document_count, say.division(breakdown.by)
    columns = [Column("", "rank"), Column(noun[:1].upper() + noun[1:], "title")]
    columns += [
        Column(say(name)) for name in ("attention", "share", "against_before", "topic_count", "likes")
    ]
    rows = []
    for place, part in enumerate(breakdown.parts, 1):
        themes = [f"{name} {count:,}" for name, count in part.themes]
        note = " · ".join(part.keywords[:KEYWORDS] or themes or [topic.title for topic in part.hot[:1]])
        rows.append(
            [
                Cell(str(place)),
                Cell(part.name, note=note, ref=f"part-{number}-{place}"),
                Cell(
                    f"{part.document_count:,}",
                    "heat",
                    level=part.document_count / breakdown.parts[0].document_count,
                ),
                Cell(percent(part.document_count, total)),
                Cell(_change(part) * say.is_comparable),
                Cell(f"{part.topic_count:,}"),
                Cell(f"{part.likes or 0:,}" * report.totals.has_likes),
            ]
        )
    other = breakdown.other_count
    note = Paragraph(say("in_no_part", other, percent(other, total)) * bool(other), "note")
    return Section(say("divided_by", noun), [Table(columns, rows, "hot").plain(), note], f"parts-{number}")


def _part(report: Report, say: ListCaptions, part: Part, number: int, place: int) -> Section:
    count = say.count("documents", part.document_count)
    facts = [
        say("was", count, part.previous_count) if say.is_comparable else count,
        say("share_of", percent(part.document_count, report.totals.document_count)),
        *say.counts({"topics": part.topic_count, "like_count": part.likes}),
    ]
    blocks: list[Block] = [Paragraph(" · ".join(facts), "facts"), Words("", part.keywords[:KEYWORDS])]
    blocks.append(
        Paragraph(say.series(f"{name} {count:,}" for name, count in part.themes), "facts", say("themes"))
    )
    blocks += [
        Section(
            topic.title,
            [Paragraph(say.facts(topic, with_share=False), "facts"), say.documents(topic.articles)],
            style="issue",
        )
        for topic in part.hot
    ]
    blocks.append(Section(say("other_examples" if part.hot else "examples"), [say.documents(part.articles)]))
    return Section(part.name, blocks, f"part-{number}-{place}", "", str(place), f"parts-{number}", "detail")
