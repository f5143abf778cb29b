"""The report as Markdown, whole or in the pieces that Prefect shows as artifacts."""

from base64 import b64encode
from collections.abc import Iterable, Sequence

from topictide.report import charts
from topictide.report.escaping import markdown
from topictide.report.model import FOLDED_SHOWN, Article, Report, Topic
from topictide.report.wording import Wording


def to_markdown(report: Report) -> str:
    say = Wording(report)
    title = markdown(report.title or say(report.scope.span.period))
    parts = [hot_list, changes, trend_table, watches, notes, details]
    return _blocks(f"# {title}", *(part(report) for part in parts), markdown(say.signature)) + "\n"


def hot_list(report: Report) -> str:
    say = Wording(report)
    counts = [
        say.count("documents", report.totals.document_count),
        say.count("topics", report.totals.topic_count),
    ]
    measures = ["heat", *say.measures]
    header = [say("rank"), say("change"), say("topic"), *map(say, measures)]
    rows = [
        [str(topic.rank), say.change(topic), "↳ " * (topic is not leader) + _topic_link(topic)]
        + [markdown(say.figure(topic, measure)) for measure in measures]
        for leader, related in report.groups
        for topic in (leader, *related[:FOLDED_SHOWN])
    ]
    apart = (
        f"{_topic_link(t)} ({say(t.set_apart or '')}, {say.count('documents', t.attention)})"
        for t in report.apart
    )
    return _blocks(
        f"## {say('hot')}: {say.heading}",
        markdown(" · ".join(counts + say.conditions)),
        _table(header, rows) or say("nothing_ranked" if report.apart else "nothing"),
        _section(f"### {say('apart')}", _bullets(apart)),
    )


def changes(report: Report) -> str:
    """The new, rising and fading topics; empty if there are none."""
    say = Wording(report)

    def section(name: str, topics: list[Topic]) -> str:
        lines = (f"{_topic_link(topic)} ({say.movement(name, topic)})" for topic in topics)
        return _section(f"### {say(name)}", _bullets(lines))

    sections = section("new", report.new), section("rising", report.rising), section("fading", report.fading)
    return _section(f"## {say('changes')}", *sections)


def trend_image(report: Report) -> str:
    """The chart as a `data:` image with ranks for a legend, then their titles; empty if nothing is dated."""
    say, chart = Wording(report), charts.trend_chart(report, 760, 280, with_legend=True)
    if not chart or report.trend is None:
        return ""
    image = f"![](data:image/svg+xml;base64,{b64encode(chart.encode()).decode()})"
    titles = (f"**{topic.rank}** {_topic_link(topic)}" for topic in charts.charted(report))
    return _blocks(f"## {say('over_time')}", say(f"per_{report.trend.unit}"), image, _bullets(titles))


def trend_table(report: Report) -> str:
    if report.trend is None:
        return ""
    say = Wording(report)
    header = [say(f"per_{report.trend.unit}"), *map(say.column, report.trend.first_days)]
    rows = [[markdown(topic.title), *map(str, topic.trend)] for topic, _ in report.groups]
    rows.append([say("everything"), *map(str, report.trend.totals)])
    return _section(f"## {say('over_time')}", _table(header, rows))


def source_health(report: Report) -> str:
    """Every crawled source, the troubled ones first; empty if there are none."""
    say = Wording(report)
    rows = [
        [
            markdown(source.source),
            say(source.state) + (f": {markdown(source.detail)}" if source.detail else ""),
            say.moment(source.last_article_at) if source.last_article_at else "",
        ]
        for source in report.sources
    ]
    return _section(f"## {say('health')}", _table([say("source"), say("state"), say("last_article")], rows))


def watches(report: Report) -> str:
    say = Wording(report)
    sections = (
        _blocks(
            f"### {markdown(w.name)}",
            say("matches", w.match_count, w.total_count),
            _articles(say, w.articles),
        )
        for w in report.watches
    )
    return _section(f"## {say('watches')}", *sections)


def notes(report: Report) -> str:
    """Much-liked documents, late arrivals and sources that are down."""
    say = Wording(report)
    down = (markdown(say.trouble(source)) for source in report.sources_down)
    late = say("late_note", report.late_count) if report.late else ""
    return _blocks(
        _section(f"## {say('liked')}", _articles(say, report.liked)),
        _section(f"## {say('late')}", late, _articles(say, report.late)),
        _section(f"## {say('down')}", _bullets(down)),
    )


def details(report: Report) -> str:
    say = Wording(report)
    return _section(f"## {say('details')}", *(_detail(say, topic) for topic, _ in report.groups))


def _detail(say: Wording, topic: Topic) -> str:
    sources = ", ".join(f"{name} ({count:,})" for name, count in topic.sources)
    facts = {"keywords": ", ".join(topic.keywords), "sources": sources}
    timeline = (
        f"{say.day(step.day)}: {_link(step.article.title, step.article.url)}" for step in topic.timeline
    )
    return _blocks(
        f"### {topic.rank}. {markdown(topic.title)}",
        markdown(topic.summary),
        *(f"**{say(name)}**: {markdown(value)}" for name, value in facts.items() if value),
        _section(f"**{say('timeline')}**", _bullets(timeline)),
        _section(f"**{say('articles')}**", _articles(say, topic.articles)),
    )


def _articles(say: Wording, articles: Iterable[Article]) -> str:
    return _bullets(
        " · ".join(filter(None, (_link(article.title, article.url), markdown(say.byline(article)))))
        for article in articles
    )


def _topic_link(topic: Topic) -> str:
    return _link(topic.full_title, topic.url)


def _link(text: str, url: str | None) -> str:
    return f"[{markdown(text)}]({url})" if url else markdown(text)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows) if rows else ()
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _blocks(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _section(heading: str, *blocks: str) -> str:
    """Nothing, if there is nothing under the heading."""
    return _blocks(heading, *blocks) if any(blocks) else ""
