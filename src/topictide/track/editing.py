"""Adding, marking and removing watches. Each change is stored whole, with its matches, or not at all."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from topictide.discover.corrections import live_topic
from topictide.documents import Document
from topictide.errors import InputError
from topictide.store.database import Store
from topictide.text.step import stored_recipe
from topictide.track import matches
from topictide.track import store as stored
from topictide.track.matching import match_stored
from topictide.track.requests import MOST_WATCHES, Request
from topictide.track.store import Example, Watch
from topictide.workspace import Workspace


def add_watches(
    store: Store,
    workspace: Workspace,
    requests: Sequence[Request],
    *,
    outside: Sequence[Document] = (),
    replace: bool = False,
) -> None:
    """Store watches, and match them against the stored documents. Each also has the `outside` samples."""
    first_id = stored.next_watch_id(store)
    watches = [_watch(store, first_id + i, request, len(outside)) for i, request in enumerate(requests)]
    document_ids = _sample_ids(store, requests)
    examples = stored.document_examples(store, [each for ids in document_ids for each in ids])
    samples: list[tuple[int, int | None, Example]] = []
    for watch, request, ids in zip(watches, requests, document_ids, strict=True):
        texts = [*outside, *(Document(text=text) for text in request.texts)]
        named = {f"document {each}": examples[each] for each in ids}
        named |= {f"sample {i}": example for i, example in enumerate(_tokenise(store, workspace, texts), 1)}
        _require_terms(watch, named)
        samples += [(watch.watch_id, None, example) for example in named.values()]
    with store.transaction():
        _make_room(store, {watch.name for watch in watches}, replace)
        stored.add_watches(store, watches)
        stored.add_examples(store, samples, is_right=True)
        own = [
            (watch.watch_id, each) for watch, ids in zip(watches, document_ids, strict=True) for each in ids
        ]
        matches.mark(store, own, is_right=True)
        match_stored(store, watches)


def mark_documents(store: Store, name: str, document_ids: Sequence[int], is_right: bool | None) -> None:
    """Settle whether documents match, or with None leave it to the watch again; then match it afresh."""
    watch = stored.find_watch(store, name)
    examples = stored.document_examples(store, document_ids)
    with store.transaction():
        stored.remove_marks(store, watch, document_ids)
        if is_right is not None:
            stored.add_examples(store, [(watch.watch_id, *each) for each in examples.items()], is_right)
            matches.mark(store, [(watch.watch_id, each) for each in examples], is_right)
        if watch.kind == "samples" or is_right is None:
            match_stored(store, [watch])


def remove_watches(store: Store, names: Sequence[str]) -> None:
    watches = [stored.find_watch(store, name) for name in names]
    with store.transaction():
        for watch in watches:
            stored.remove_watch(store, watch)


def _watch(store: Store, watch_id: int, request: Request, outside_count: int) -> Watch:
    kind = request.kind(outside_count)
    topic_id = live_topic(store, request.topic) if request.topic else None
    return Watch(watch_id, request.name, kind, topic_id, request.keywords, request.required, request.excluded)


def _sample_ids(store: Store, requests: Sequence[Request]) -> list[list[int]]:
    """For each request, the stored documents that are its samples."""
    known = stored.documents_by_external_id(store, [str(each) for r in requests for each in r.samples])
    return [[*request.documents, *(known[str(each)] for each in request.samples)] for request in requests]


def _tokenise(store: Store, workspace: Workspace, documents: Sequence[Document]) -> list[Example]:
    if not documents:
        return []
    found = stored_recipe(store, workspace).tokenise(documents)
    terms, weights = [found.terms[each] for each in found.tokens.term_ids], found.tokens.weights.tolist()
    return [Example(terms[start:end], weights[start:end]) for start, end in pairwise(found.tokens.starts)]


def _require_terms(watch: Watch, samples: Mapping[str, Example]) -> None:
    for name, example in samples.items():
        if not example.terms:
            raise InputError(f"watch {watch.name!r}: {name} has no words to match by; choose another sample")


def _make_room(store: Store, names: set[str], replace: bool) -> None:
    watches = stored.read_watches(store)
    if len(names | {watch.name for watch in watches}) > MOST_WATCHES:
        raise InputError(f"a workspace can have {MOST_WATCHES:,} watches; remove some, or use another one")
    for watch in watches:
        if watch.name in names:
            if not replace:
                raise InputError(f"there is already a watch {watch.name!r}; use --replace, or another name")
            stored.remove_watch(store, watch)
