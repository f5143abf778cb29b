"""A period's documents in parts: by theme, by place, by source, or by a kept column."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from topictide.describe.groups import find_places
from topictide.describe.themes import find_themes
from topictide.report import measures
from topictide.report.articles import read_articles
from topictide.report.build import add_articles
from topictide.report.choice import check_known
from topictide.report.hot_list import describe_listed, read_topics
from topictide.report.masking import masker
from topictide.report.model import FEW_DOCUMENTS, Article, Breakdown, Part, Report, Topic
from topictide.scope import Span
from topictide.settings import Settings
from topictide.store.database import Store

# A kept column of one of these names is meant instead.
BUILT_IN = ("theme", "place", "source")
MOST_PARTS = 60
# How many of each a part lists.
TOPICS, EXAMPLES, THEMES = 3, 3, 3
# Documents looked at for examples.
CANDIDATES = 15

Groups = dict[str, list[int]]


def calls_for_themes(report: Report) -> bool:
    """Whether these are many people's messages, too unlike each other for a hot list to sum up."""
    totals = report.totals
    return totals.document_count >= FEW_DOCUMENTS and (
        2 * min(totals.sender_count, totals.topic_count) > totals.document_count
    )


def add_breakdowns(store: Store, settings: Settings, report: Report, by: Sequence[str]) -> None:
    """Divide the report's documents in each of these ways."""
    scope, span = report.scope, report.scope.span
    columns = measures.read_kept_names(store)
    check_known("kept column or division", by, [*columns, *BUILT_IN])
    # The period before is divided with this one, so that each part can be compared with its past.
    both = scope.during(Span("range", span.before().start, span.end)) if span.start else scope
    present = set(measures.read_ids(store, scope))
    themes: Groups = {}
    keywords: dict[str, list[str]] = {}
    if "theme" in by and "theme" not in columns:
        for theme in find_themes(store, measures.read_ids(store, both)):
            themes.setdefault(theme.name, []).extend(theme.document_ids)
            keywords.setdefault(theme.name, theme.keywords)
    hide = masker(settings)
    theme_of = {each: hide(name) for name, ids in themes.items() for each in ids}
    for way in dict.fromkeys(by):
        if way in columns:
            groups = measures.read_kept_groups(store, both, way)
        elif way == "source":
            groups = {row["name"]: row["document_ids"] for row in measures.read_groups(store, both, way)}
        elif way == "place":
            groups = _by_place(store, measures.read_ids(store, both))
        else:
            groups = themes
        now = {name: [each for each in ids if each in present] for name, ids in groups.items()}
        names = sorted((name for name in now if now[name]), key=lambda name: (-len(now[name]), name))
        now = {name: now[name] for name in names[:MOST_PARTS]}
        parts = _parts(store, settings, report, now, is_ordered=groups is themes)
        for (name, ids), part in zip(now.items(), parts, strict=True):
            part.previous_count = len(groups[name]) - len(ids)
            if groups is themes:
                part.keywords = [hide(word) for word in keywords[name]]
            else:
                part.themes = Counter(theme_of[i] for i in ids if i in theme_of).most_common(THEMES)
        report.breakdowns.append(Breakdown(way, parts, len(present.difference(*now.values()))))


def _by_place(store: Store, document_ids: Sequence[int]) -> Groups:
    """Each document goes to the first of its places, so that the parts add up."""
    groups = defaultdict(list)
    for document_id, places in find_places(store, document_ids).items():
        if places:
            groups[places[0]].append(document_id)
    return groups


def _parts(
    store: Store, settings: Settings, report: Report, groups: Groups, *, is_ordered: bool
) -> list[Part]:
    """Each group with its hottest topics and some examples: its first, if it has the most typical first."""
    hide, parts, lists = masker(settings), [], []
    for name, ids in groups.items():
        scope = report.scope.only(ids)
        totals = measures.read_totals(store, scope)
        has_repeats = totals.topic_count < totals.document_count
        ranked = read_topics(store, scope, TOPICS, 0)["hot"] if has_repeats else []
        hot = [topic for topic in ranked if topic.attention > 1]
        add_articles(store, scope, hot, hide, set())
        lists.append((scope, hot))
        if not is_ordered:
            ids = [row["document_id"] for row in measures.read(store, "singles", scope, count=EXAMPLES)]
        examples = _examples(store, ids, hot, hide)
        parts.append(
            Part(
                name=hide(name),
                document_count=totals.document_count,
                previous_count=0,
                topic_count=totals.topic_count,
                likes=totals.likes,
                hot=hot,
                articles=examples,
            )
        )
    describe_listed(store, settings, report.language, lists)
    return parts


def _examples(store: Store, ids: list[int], hot: list[Topic], hide: Callable[[str], str]) -> list[Article]:
    """The first few documents, each from another topic, and none from a topic that is listed anyway."""
    articles = read_articles(store, ids[:CANDIDATES], hide)
    seen, examples = {topic.topic_id for topic in hot}, []
    for article in (articles[each] for each in ids[:CANDIDATES]):
        if article.topic_id not in seen:
            seen.add(article.topic_id)
            examples.append(article)
    return examples[:EXAMPLES]
