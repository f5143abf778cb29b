"""What happened in a topic during a report's period. Its own title and summary are for its whole life."""

from collections.abc import Callable

from topictide.describe.members import Member, term_of
from topictide.describe.sentences import OPENING
from topictide.describe.textrank import RANKED_TERMS, choose_title, is_restated, summarise
from topictide.report import measures
from topictide.report.model import Topic
from topictide.scope import Scope
from topictide.store.database import Store

# Texts read for each topic. More find a slightly better line, and slow every hot list.
TEXTS = 16


def add_news(store: Store, scope: Scope, topics: list[Topic], hide: Callable[[str], str]) -> None:
    """Give the topics that reach outside the period a headline and a summary from inside it."""
    longer = [topic for topic in topics if 0 < topic.attention < topic.total_count]
    if not longer:
        return
    news = {}
    for row in measures.read_period_texts(
        store, scope, [t.topic_id for t in longer], count=TEXTS, term_count=RANKED_TERMS, length=OPENING
    ):
        members = [Member(key, hide(title).strip(), hide(text)) for key, title, text in row["texts"]]
        terms = {term_of(*term): weight for *term, weight in row["terms"]}
        news[row["topic_id"]] = (
            choose_title(members, terms, TEXTS, for_all=scope.span.period in ("week", "month"))[1],
            summarise(members, terms),
        )
    for topic in longer:
        headline, topic.summary = news[topic.topic_id]
        topic.headline = "" if is_restated(headline, topic.title) else headline
