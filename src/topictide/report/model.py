"""What a report holds. Its text is masked but not escaped; JSON output is these, as they are."""

from datetime import date, datetime

from msgspec import Struct, field

from topictide.scope import Scope, Span

# A period with fewer documents says little by itself, so topics also show their longer history.
FEW_DOCUMENTS = 200
# Folded topics shown under a leader in a hot list. All of them would fill the list again.
FOLDED_SHOWN = 3
COUNT_FIELDS = {
    "sources": "source_count",
    "senders": "sender_count",
    "recent": "recent_count",
    "total": "total_count",
}


class Article(Struct, kw_only=True):
    document_id: int
    topic_id: int
    external_id: str | None
    title: str
    url: str | None  # Only http and https.
    source: str | None
    counted_at: datetime | None
    is_date_only: bool
    likes: int | None
    dislikes: int | None
    reprint_count: int = 0


class Message(Article, kw_only=True):
    """A document in full, for a spreadsheet."""

    text: str
    kept: dict[str, str]


class Milestone(Struct):
    day: date
    document_count: int
    article: Article


class Topic(Struct, kw_only=True):
    """A topic's measures in the report's scope, and what it is about."""

    rank: int | None = None  # By the scope's measure.
    topic_id: int
    title: str = ""
    headline: str = ""  # From the period, for a topic that reaches outside it.
    heat: float
    heat_rank: int | None
    attention: int
    text_count: int
    source_count: int
    sender_count: int
    likes: int | None
    dislikes: int | None
    burst: float | None
    previous_rank: int | None
    previous_attention: int
    is_new: bool
    recent_count: int  # In the 90 days that end with the span.
    total_count: int
    first_at: datetime | None
    last_at: datetime | None
    set_apart: str | None
    folded_under: int | None = None  # The id of a hotter, related topic.
    summary: str = ""
    keywords: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    organisations: list[str] = field(default_factory=list)
    trend: list[int] = field(default_factory=list)
    threads: list[tuple[str, int]] = field(default_factory=list)
    timeline: list[Milestone] = field(default_factory=list)
    sources: list[tuple[str, int]] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)

    def measure(self, name: str) -> float | None:
        """A column of the hot list, by its name."""
        return getattr(self, COUNT_FIELDS.get(name, name))

    @property
    def full_title(self) -> str:
        return f"{self.title} » {self.headline}" if self.headline else self.title

    @property
    def url(self) -> str | None:
        """The article that gave the headline or title if that is among those shown, else the latest."""
        shown = self.headline or self.title
        linked = sorted((a for a in self.articles if a.url), key=lambda article: article.title != shown)
        return linked[0].url if linked else None


class Totals(Struct):
    document_count: int
    topic_count: int
    text_count: int
    source_count: int
    sender_count: int
    has_likes: bool
    has_dislikes: bool
    first_day: date | None
    last_day: date | None


class Trend(Struct):
    """The columns of the topic-by-period table, with all documents in each."""

    unit: str
    first_days: list[date]
    totals: list[int]


class Watch(Struct):
    name: str
    match_count: int
    total_count: int
    articles: list[Article]


class SourceHealth(Struct):
    source: str
    state: str
    detail: str | None
    last_crawled_at: datetime | None
    last_article_at: datetime | None
    last_failed_at: datetime | None

    def was_down(self, span: Span) -> bool:
        """Whether it failed in the span, or has been in trouble since before its end."""
        if span.start is None or span.end is None:
            return self.state != "ok"
        if self.last_failed_at and span.start <= self.last_failed_at < span.end:
            return True
        was_tried = self.last_crawled_at is not None and self.last_crawled_at >= span.start
        return self.state != "ok" and was_tried and (self.last_article_at or span.start) < span.end


class Report(Struct, kw_only=True):
    title: str | None
    language: str
    timezone: str
    scope: Scope
    run_id: int
    written_at: datetime
    totals: Totals
    top: int
    # Every rank from 1, until `top` topics are not folded under another.
    hot: list[Topic]
    new: list[Topic]
    rising: list[Topic]
    fading: list[Topic]
    apart: list[Topic]
    trend: Trend | None = None
    watches: list[Watch] = field(default_factory=list)
    liked: list[Article] = field(default_factory=list)
    late_count: int = 0
    late: list[Article] = field(default_factory=list)
    sources: list[SourceHealth] = field(default_factory=list)

    @property
    def groups(self) -> list[tuple[Topic, list[Topic]]]:
        """Each topic that leads, with the related ones folded under it."""
        groups: dict[int, list[Topic]] = {}
        for topic in self.hot:
            leader = topic.topic_id if topic.folded_under is None else topic.folded_under
            groups.setdefault(leader, []).append(topic)
        return [(topics[0], topics[1:]) for topics in groups.values()]

    @property
    def listed(self) -> list[Topic]:
        return [*self.hot, *self.new, *self.rising, *self.fading, *self.apart]

    @property
    def is_sparse(self) -> bool:
        return self.scope.span.period != "all" and self.totals.document_count < FEW_DOCUMENTS

    @property
    def has_past(self) -> bool:
        return any(topic.burst is not None for topic in self.hot)

    @property
    def is_partial(self) -> bool:
        return self.scope.span.end is not None and self.scope.span.end > self.written_at

    @property
    def sources_down(self) -> list[SourceHealth]:
        return [source for source in self.sources if source.was_down(self.scope.span)]
