"""What happened in a topic during a report's period. Its own title and summary are for its whole life."""

from collections.abc import Callable

from topictide.describe.groups import describe_groups
from topictide.describe.headlines import is_restated
from topictide.report import measures
from topictide.report.model import Topic
from topictide.scope import Scope
from topictide.store.database import Store


def add_news(store: Store, scope: Scope, topics: list[Topic], hide: Callable[[str], str]) -> None:
    """Give the topics that reach outside the period a headline and a summary from inside it."""
    longer = [topic for topic in topics if 0 < topic.attention < topic.total_count]
    if not longer:
        return
    ids = [topic.topic_id for topic in longer]
    rows = measures.read_period_texts(store, scope, ids, count=80, term_count=1, length=1)
    news = describe_groups(store, {row["topic_id"]: [text[0] for text in row["texts"]] for row in rows})
    for topic in longer:
        headline, topic.summary = hide(news[topic.topic_id].title), hide(news[topic.topic_id].summary)
        topic.headline = "" if is_restated(headline, topic.title) else headline
