"""Results that display themselves in Jupyter, drawn as in the HTML report. Their text is masked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from topictide import charts
from topictide.errors import InputError
from topictide.report import blocks, html_page, sections, story_sections
from topictide.report.captions import Captions, ListCaptions
from topictide.report.model import Report, Story

# The report's rules, nested in one class so that they leave the rest of the notebook alone.
PAGE_SELECTORS = re.compile(r"^(?::root|html|body) (?={)", re.MULTILINE)
STYLE = f".topictide {{ {PAGE_SELECTORS.sub('& ', html_page.STYLESHEET)} & {{ padding: 0 16px 16px; }} }}"


@dataclass(frozen=True, repr=False)
class Chart:
    """Documents over time, as SVG."""

    svg: str

    def save(self, path: str | PathLike[str]) -> Path:
        """Write it to an .svg file."""
        if Path(path).suffix.lower() != ".svg":
            raise InputError(f"a chart is saved as SVG; give a name that ends in .svg, not {Path(path).name}")
        Path(path).write_text(self.svg, encoding="utf-8")
        return Path(path)

    def __repr__(self) -> str:
        return "<Chart: show it in a notebook, or save('chart.svg')>"

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True, repr=False)
class HotList:
    """A period's ranked topics. `report` has all their figures."""

    report: Report

    def chart(self) -> Chart:
        """The attention of the five hottest topics."""
        return _chart(sections.over_time(self.report, ListCaptions(self.report)))

    def __repr__(self) -> str:
        rows = (f"{t.rank:>3}  topic {t.topic_id}, {t.attention:,}: {t.title}" for t in self.report.hot)
        return "\n".join([ListCaptions(self.report).heading, *rows])

    def _repr_html_(self) -> str:
        say = ListCaptions(self.report)
        # No link leads from a row to its topic here, so each shows the id that other calls take.
        hot = [replace(topic, title=f"{topic.title} #{topic.topic_id}") for topic in self.report.hot]
        table = sections.hot_list(replace(self.report, hot=hot), say)
        return _html(
            f"{table.title} · {say.heading}", [blocks.Section("", table.blocks)], self.report.language
        )


@dataclass(frozen=True, repr=False)
class StoryPage:
    """One topic or thread, with its curve, turning points and documents. `story` has them all."""

    story: Story

    def chart(self) -> Chart:
        """Its attention, with its phases and turning points."""
        return _chart(story_sections.curve(self.story, Captions(self.story)))

    def __repr__(self) -> str:
        name = story_sections.story_name(self.story, Captions(self.story))
        return f"{name}: {self.story.title}\n{self.story.summary}"

    def _repr_html_(self) -> str:
        page = story_sections.story_page(self.story)
        return _html(page.title, page.shown, page.language)


def titled_html(title: str, facts: str, summary: str, keywords: Sequence[str]) -> str:
    """A title over a few lines about it."""
    lines: list[blocks.Block] = [
        blocks.Paragraph(facts, "facts"),
        blocks.Paragraph(summary),
        blocks.Words("", keywords),
    ]
    return _html(title, [blocks.Section("", lines)], "en")


def _html(title: str, shown: Sequence[blocks.Section], language: str) -> str:
    body = html_page.fragment(shown, language, lambda _: None)
    # The last two classes stop Jupyter from reading dollar signs as mathematics.
    return (
        f'<div class="topictide tex2jax_ignore mathjax_ignore" lang="{language}"><style>{STYLE}</style>'
        f"<h2>{html_page.marked_text(title)}</h2>{body}</div>"
    )


def _chart(section: blocks.Section) -> Chart:
    for block in section.shown:
        if isinstance(block, blocks.Chart):
            legend = [entry.title for entry in block.legend]
            return Chart(
                charts.column_chart(
                    block.series, block.labels, bands=block.bands, marks=block.marks, legend=legend
                )
            )
    raise InputError("there is nothing to chart: that needs dated documents on two days or more")
