"""Words, dates and figures as a report's language writes them."""

import tomllib
from datetime import date, datetime
from functools import cache
from importlib.resources import files

from topictide.report.model import Article, Report, SourceHealth, Topic

# strftime would follow the machine's locale.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@cache
def _words() -> dict[str, list[str]]:
    return tomllib.loads(
        files("topictide.report").joinpath("templates", "words.toml").read_text(encoding="utf-8")
    )


class Wording:
    def __init__(self, report: Report, language: str | None = None) -> None:
        self.report = report
        self.is_chinese = (language or report.language) == "zh"

    def __call__(self, name: str, *values: object) -> str:
        phrase = _words()[name][self.is_chinese]
        return phrase.format(*(f"{value:,}" if isinstance(value, int) else value for value in values))

    def noun(self, name: str, count: int) -> str:
        return self(name).split("|")[0 if count == 1 else -1]

    def count(self, name: str, count: int) -> str:
        return f"{count:,} {self.noun(name, count)}"

    def day(self, day: date, *, with_year: bool = False) -> str:
        """The year is left out if it is the report's."""
        last = self.report.totals.last_day or self.report.written_at
        with_year = with_year or day.year != last.year
        if self.is_chinese:
            return f"{day.year}年" * with_year + f"{day.month}月{day.day}日"
        return f"{day.day} {MONTHS[day.month - 1]}" + f" {day.year}" * with_year

    def moment(self, moment: datetime, *, with_year: bool = False) -> str:
        return f"{self.day(moment, with_year=with_year)} {moment:%H:%M}"

    def days(self, first: date, last: date) -> str:
        if first == last:
            return self.day(first, with_year=True)
        if first.year != last.year:
            return self.day(first, with_year=True) + " – " + self.day(last, with_year=True)
        if self.is_chinese:
            return f"{self.day(first, with_year=True)} – {last.month}月{last.day}日"
        return f"{first.day} {MONTHS[first.month - 1]} – {self.day(last, with_year=True)}"

    def column(self, day: date) -> str:
        """The label of a column of the trend."""
        unit = self.report.trend.unit if self.report.trend else "day"
        if unit in ("day", "week"):
            return f"{day.month}/{day.day}" if self.is_chinese else f"{day.day} {MONTHS[day.month - 1]}"
        return (
            f"{day.year}"
            + {"month": f"-{day.month:02}", "quarter": f" Q{day.month // 3 + 1}", "year": ""}[unit]
        )

    @property
    def heading(self) -> str:
        """The time that the report covers."""
        span, totals = self.report.scope.span, self.report.totals
        if span.period == "since" and span.start and span.end:
            return f"{self.moment(span.start, with_year=True)} – {self.moment(span.end)}"
        first, last = span.first_day or totals.first_day, span.last_day or totals.last_day
        if first is None or last is None:
            return self("undated" if totals.document_count else "all")
        if span.period == "month":
            return (
                f"{first.year}年{first.month}月"
                if self.is_chinese
                else f"{MONTHS[first.month - 1]} {first.year}"
            )
        return self.days(first, last)

    @property
    def conditions(self) -> list[str]:
        """What a reader must know to read the figures: filters, the ranking, an unfinished period."""
        scope = self.report.scope
        notes = [f"{name}: {value}" for name, value in scope.kept.items()]
        if scope.sources:
            notes.append(f"{self('source')}: {', '.join(scope.sources)}")
        if scope.rank_by != "heat":
            notes.append(self("ranked_by", self(scope.rank_by).lower()))
        return notes + [self("partial")] * self.report.is_partial

    @property
    def measures(self) -> list[str]:
        """The measures beside heat that this report's data has."""
        report, totals = self.report, self.report.totals
        present = {
            "attention": True,
            "sources": totals.source_count > 1,
            "senders": totals.sender_count > 0,
            "likes": totals.has_likes,
            "dislikes": totals.has_dislikes,
            "burst": report.has_past,
            "recent": report.is_sparse and any(t.recent_count != t.total_count for t in report.hot),
            "total": report.is_sparse,
        }
        return [name for name, is_present in present.items() if is_present or name == report.scope.rank_by]

    def figure(self, topic: Topic, measure: str) -> str:
        value = topic.measure(measure)
        if value is None:
            return ""
        if measure == "heat":
            # One number of decimals for the whole list, so that its figures line up.
            decimals = 1 if all(other.heat >= 0.01 for other in self.report.hot) else 2
            return f"{value:.{decimals}%}" if value >= 0.0001 else "<0.01%"
        return f"{value:z.1f}" if measure == "burst" else f"{value:,}"

    def change(self, topic: Topic) -> str:
        """The change of rank by heat since the period before; nothing if it had no rank then."""
        if topic.is_new:
            return self("new_mark")
        if topic.previous_rank is None or topic.heat_rank is None or self.report.scope.rank_by != "heat":
            return ""
        # Topics of one document tie, and their ranks are only their ids.
        if min(topic.attention, topic.previous_attention) < 2:
            return ""
        gain = topic.previous_rank - topic.heat_rank
        return f"▲{gain}" if gain > 0 else f"▼{-gain}" if gain else "="

    def movement(self, direction: str, topic: Topic) -> str:
        """Why a topic is listed as new, rising or fading."""
        count = self.count("documents", topic.attention)
        if direction == "rising":
            return f"{count} · {self('burst')} {self.figure(topic, 'burst')}"
        return self("was", count, topic.previous_attention) if direction == "fading" else count

    def trouble(self, source: SourceHealth) -> str:
        if source.state == "ok" and source.last_failed_at:
            return f"{source.source}: {self('recovered', self.moment(source.last_failed_at))}"
        return f"{source.source}: {self(source.state)}"

    def byline(self, article: Article) -> str:
        parts = [article.source if self.report.totals.source_count > 1 else None]
        if article.counted_at:
            parts.append((self.day if article.is_date_only else self.moment)(article.counted_at))
        counts = {
            "reprints": article.reprint_count,
            "like_count": article.likes,
            "dislike_count": article.dislikes,
        }
        parts += [self.count(name, count) for name, count in counts.items() if count]
        if article.external_id and not article.url:
            parts.append(f"#{article.external_id}")
        return " · ".join(filter(None, parts))

    @property
    def signature(self) -> str:
        report = self.report
        return self("written", self.moment(report.written_at, with_year=True), report.timezone, report.run_id)

    def stacked(self, day: date) -> tuple[str, str]:
        """The label of a column in two short lines, of which the upper seldom changes."""
        unit = self.report.trend.unit if self.report.trend else "day"
        if unit in ("day", "week"):
            return f"{day.month}月" if self.is_chinese else MONTHS[day.month - 1], str(day.day)
        lower = {"month": str(day.month), "quarter": f"Q{day.month // 3 + 1}", "year": f"’{day:%y}"}[unit]
        return str(day.year) if unit != "year" else "", lower

    def brief(self, count: int) -> str:
        """A count that fits a narrow cell."""
        return str(count) if count < 10_000 else f"{count / 1000:.0f}k"

    def facts(self, topic: Topic) -> list[str]:
        facts = [f"{self('heat')} {self.figure(topic, 'heat')}", self.count("documents", topic.attention)]
        counts = {
            "texts": topic.text_count < topic.attention and topic.text_count,
            "source_count": self.report.totals.source_count > 1 and topic.source_count,
            "sender_count": topic.sender_count,
            "like_count": topic.likes,
            "dislike_count": topic.dislikes,
        }
        facts += [self.count(name, count) for name, count in counts.items() if count]
        if self.report.is_sparse:
            facts.append(self("history", topic.recent_count, topic.total_count))
        elif topic.first_at and topic.last_at and self.report.scope.span.period != "day":
            facts.append(self.days(topic.first_at.date(), topic.last_at.date()))
        return [*facts, f"{self('topic')} {topic.topic_id}"]
