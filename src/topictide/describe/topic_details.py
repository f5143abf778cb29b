"""All that is stored about one topic, for showing it."""

from topictide.describe.headlines import headline
from topictide.describe.sentences import OPENING
from topictide.store.database import Row, Store, query


def read_topic(store: Store, topic_id: int, document_limit: int) -> Row:
    """A row of `topics`, with its threads, timeline, related topics and latest documents as lists of rows."""
    (topic,) = store.rows("select * exclude (merged_into) from topics where topic_id = $id", id=topic_id)
    documents = store.rows(query("describe/latest"), id=topic_id, limit=document_limit, length=OPENING)
    for document in documents:
        document["headline"] = headline(document.pop("title"), document.pop("opening"))
    return topic | {
        "threads": store.rows(
            "select * exclude (topic_id) from topic_threads where topic_id = $id order by rank", id=topic_id
        ),
        "timeline": store.rows(
            "select * exclude (topic_id) from topic_timeline where topic_id = $id order by day", id=topic_id
        ),
        "related": store.rows(query("describe/related"), id=topic_id),
        "documents": documents,
    }
