"""English names: runs of capitalised words, of a kind that their own words or their neighbours show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import pytz

from topictide.describe.keywords import CALENDAR
from topictide.text.languages.supported import STOP_WORDS
from topictide.text.tokens import Kind

_WORD = r"(?:(?:[A-Z]\.){2,}|(?:al-)?[A-ZÀ-Þ][A-Za-zÀ-ɏ]*(?:-[A-Za-z]+)*)"
RUN = re.compile(rf"\b{_WORD}(?: (?:(?:of|de|bin|van) )?{_WORD}){{0,6}}")
ORGANISATION_WORDS = frozenset(
    """Administration Agency Airlines Airways Army Association Authority Bank Bureau College Commission
    Committee Company Congress Corp Corporation Council Court Department Federation Force Foundation
    Fund Group Hospital Inc Institute League Ltd Ministry Museum Nations Office Organisation Organization
    Parliament Party Police School Senate Service Society Union University""".split()  # noqa: SIM905
)
PLACE_WORDS = frozenset(
    """Airport Avenue Bay Beach Cape City Coast County Forest Gulf Island Islands Kingdom Lake Mount Ocean
    Park Port Province Republic River Road Sea Square States Street Valley""".split()  # noqa: SIM905
)
ROLES = frozenset(
    """Chancellor Chairman Chief Col Colonel Director Dr Executive Gen General Gov Governor Judge King Lord
    Mayor Minister Mr Mrs Ms Pope President Prince Prof Professor Queen Rep Secretary Sen Senator Sheriff
    Sir""".split()  # noqa: SIM905
)
TITLE_CASE = re.compile(r"^(?!.*\b[a-z]{5}).*$", re.MULTILINE)
PERSON_AFTER = re.compile(r" ?, (?:\d\d ?,|who (?:is|was|has)\b)")
SPEECH_AFTER = re.compile(r" (?:said|says|told)\b")
# After these the name is an owner, a modifier or a label, as in "in Trump's", "in Apple shares", "in Game 7".
NOT_PLACE_AFTER = re.compile(r" ?['’]s| [a-z]+s\b| \d")


def find_english_names(text: str, roots: Sequence[str]) -> list[tuple[Kind, str]]:
    """The names that recur or hold the root of one of the topic's terms, the most mentioned first."""
    mentions = list(_mentions(TITLE_CASE.sub("", text)))
    counts = Counter(name for name, _, _ in mentions)
    # A surname on its own is a mention of the full name.
    full_names = {name.split()[-1]: name for name, _ in counts.most_common()[::-1] if _is_full(name, text)}
    votes = Counter(
        (name, Kind.PERSON if speaks and name in full_names and not kind else kind)
        for name, kind, speaks in mentions
    )
    kinds: dict[str, Kind] = {}
    for (name, kind), count in votes.most_common():
        if kind == Kind.PERSON and name in full_names:
            counts[full_names[name]] += counts[name]
            name = full_names[name]
        is_doubtful = kind == Kind.PLACE and (5 * count < counts[name] or f" {name.lower()} " in text)
        if kind and not is_doubtful:
            kinds.setdefault(name, kind)
    return [
        (kinds[name], name)
        for name, count in counts.most_common()
        if name in kinds and (count > 1 or any(root in name.lower() for root in roots))
    ]


def _is_full(name: str, text: str) -> bool:
    """Whether it could be a given name and a surname, rather than a firm's name after some other word."""
    given, _, surname = name.rpartition(" ")
    is_word = given == "Former" or any(f" {word.lower()} " in text for word in given.split())
    return given.istitle() and given != surname and not surname.isupper() and not is_word


def _mentions(text: str) -> Iterator[tuple[str, Kind | None, bool]]:
    """Each name, the kind that this one mention shows, and whether it is quoted as speaking."""
    for run in RUN.finditer(text):
        words = run[0].split()
        role = max((at for at, word in enumerate(words) if word in ROLES), default=-1)
        del words[: role + 1]
        if role >= 0 and words[:1] == ["of"]:  # An office, as in Secretary of State.
            continue
        for end in (0, -1):
            while words and (words[end].lower() in STOP_WORDS or CALENDAR.fullmatch(words[end])):
                del words[end]
        if words:
            before, after = text[max(0, run.start() - 8) : run.start()], text[run.end() : run.end() + 14]
            kind = _own_kind(words) or _kind_by_neighbours(words, role >= 0, before, after)
            yield " ".join(words), kind, bool(SPEECH_AFTER.match(after))


def _own_kind(words: list[str]) -> Kind | None:
    if " ".join(words).removeprefix("North ").removeprefix("South ") in _countries():
        return Kind.PLACE
    head = words[words.index("of") - 1] if "of" in words else words[-1]
    if len(words) > 1 and head in ORGANISATION_WORDS:
        return Kind.ORGANISATION
    if 1 < len(words) < 4 and (head in PLACE_WORDS or words[0] in PLACE_WORDS):
        return Kind.PLACE
    return None


def _kind_by_neighbours(words: list[str], has_role: bool, before: str, after: str) -> Kind | None:
    if len(words) > 3 or "of" in words or words[-1].isupper() or words[-1] in ORGANISATION_WORDS:
        return None
    if has_role or before.endswith(("Mr. ", "Mrs. ", "Ms. ", "Dr. ")) or PERSON_AFTER.match(after):
        return Kind.PERSON
    if before.lower().endswith((" in ", " near ", " across ")) and not NOT_PLACE_AFTER.match(after):
        return Kind.PLACE
    return None


@cache
def _countries() -> frozenset[str]:
    return frozenset(name.partition(" (")[0] for name in pytz.country_names.values())
