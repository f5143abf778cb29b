"""One topic, thread or document, masked as in a report."""

from datetime import datetime

import msgspec

from topictide.errors import InputError
from topictide.report import measures, records
from topictide.report.articles import read_articles
from topictide.report.choice import Choice
from topictide.report.masking import masker
from topictide.report.model import Article, Story
from topictide.services import reports
from topictide.store.access import reading
from topictide.store.database import Row, query
from topictide.workspace import Workspace


class Related(msgspec.Struct):
    topic_id: int
    title: str
    document_count: int
    similarity: float


class ShownTopic(msgspec.Struct):
    """The story of a topic or thread, and what is stored about its topic."""

    story: Story
    first_at: datetime | None  # Of the story's documents.
    last_at: datetime | None
    is_routine: bool
    is_muted: bool
    related: list[Related]


class ShownDocument(msgspec.Struct):
    article: Article  # With its whole text.
    topic_title: str
    thread_title: str
    language: str | None
    reprint_ids: list[int]
    terms: list[str]  # The rare words that it shares most with the rest of its topic.


def read_topic(
    workspace: Workspace,
    choice: Choice = reports.LATEST,
    *,
    topic: int | None = None,
    thread: int | None = None,
    documents: int | None = None,
) -> ShownTopic:
    """A topic or a thread, for all time unless dates are chosen, with its latest `documents`."""
    story = reports.story(workspace, choice, topic=topic, thread=thread, documents=documents)
    hide = masker(workspace.settings)
    with reading(workspace) as store:
        (facts,) = measures.read_in_scope(store, "show/topic", story.scope, id=story.topic_id)
        related = store.rows(query("show/related"), id=story.topic_id) if thread is None else []
    relatives = [msgspec.structs.replace(Related(**row), title=hide(row["title"] or "")) for row in related]
    return ShownTopic(story, **facts, related=relatives)


def read_document(workspace: Workspace, document_id: int) -> ShownDocument:
    hide = masker(workspace.settings)
    with reading(workspace) as store:
        if not (article := read_articles(store, [document_id], hide, whole=True).get(document_id)):
            raise InputError(f"there is no document D{document_id}; `topictide search` finds documents")
        place = {"topic_id": article.topic_id, "thread_id": article.thread_id}
        (row,) = store.rows(query("show/document"), id=document_id, **place)
        terms = dict(store.tuples(query("show/terms"), ids=[document_id])).get(document_id, [])
    topic, thread = (hide(row[name] or "") for name in ("topic_title", "thread_title"))
    return ShownDocument(article, topic, thread, row["language"], row["reprint_ids"] or [], terms)


def whole_documents(workspace: Workspace, story: Story, limit: int | None = None) -> list[Article]:
    """All of a story's documents or the last `limit`, in time order, with their whole texts."""
    with reading(workspace) as store:
        ids = measures.read_ids(store, story.scope)
        ids = ids if limit is None else ids[max(len(ids) - limit, 0) :]
        articles = read_articles(store, ids, masker(workspace.settings), whole=True)
    return [articles[each] for each in ids]


def as_record(workspace: Workspace, shown: ShownTopic) -> Row:
    """The story as plain values, with the columns of the view `topics` at its top."""
    record = msgspec.structs.asdict(shown)
    record = records.to_plain(record.pop("story")) | record
    with reading(workspace) as store:
        rows = store.rows(
            "select document_id, published_at, has_time from internal.documents"
            " where document_id in (select unnest($ids::bigint[]))",
            ids=[article.document_id for article in shown.story.articles],
        )
    times = {row["document_id"]: row for row in rows}
    articles = record.pop("articles")
    return record | {
        "document_count": shown.story.totals.document_count,
        "threads": [{"rank": rank, **thread} for rank, thread in enumerate(record["threads"], 1)],
        "timeline": [{"document_id": day["article"]["document_id"], **day} for day in record["timeline"]],
        "documents": [
            each | {"headline": each["title"]} | times.get(each["document_id"], {}) for each in articles
        ],
    }
