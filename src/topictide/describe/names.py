"""The people, places and organisations that a text is about.

A dictionary's tags alone are often wrong (高峰 is a peak far more often than a man), so a name is listed
only where its own form or the words beside it confirm its kind.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import rjieba

from topictide.describe.phrases import Phrase
from topictide.text.lexicon import common_words
from topictide.text.tokens import Kind

MOST_NAMES = 5

ORGANISATION_END = re.compile(
    "..(?:公司|集团|银行|证券|基金|股份|大学|学院|中学|小学|学校|幼儿园|医院|法院|检察院|研究[院所]|派出所|[支大]队|委员会|协会|政府|[^大全开结格布]局"
    "|俱乐部|气象台|博物[馆院]|[乳药矿]业|航空)$|་(?:ཚོགས་པ|ལྷན་ཚོགས|ལྷན་ཁང|སྨན་ཁང|མཛོད་ཁང|སློབ་གྲྭ|ཀུང་སི|སྲིད་གཞུང)$"
)
PLACE_END = re.compile(
    "..(?:[省市县区镇乡村州路街江河湖岛]|街道|花园|新城|遗址|机场)$|་(?:རྫོང|ཁུལ|ཞིང་ཆེན|གྲོང་ཁྱེར|གྲོང་རྡལ)$"
)
# With one of these after it, a true place is in the dictionary: 河北省, 涿州市, 日本政府.
PLACE_UNITS = ("省", "市", "县", "政府")
ROLE_BEFORE = re.compile(
    "(?:总统|总理|首相|主席|书记|主任|经理|总裁|大臣|教授|律师|专家|演员|歌手|导演|作家|选手|球员|教练|议员|大使|[发创候负告疑导]"
    "[言始选责]?人|[部市省县区局院校队厅处外防事书]长|CEO)$"
)
SPEECH_AFTER = re.compile("表示|[说称][，,：:“]|介绍|告诉|指出|认为|强调|回应|发文|先生|女士|同志")

_WORD = r"(?:(?:[A-Z]\.){2,}|(?:al-)?[A-ZÀ-Þ][A-Za-zÀ-ɏ]*(?:-[A-Za-z]+)*)"
RUN = re.compile(rf"\b{_WORD}(?: (?:(?:of|de|bin|van) )?{_WORD}){{0,6}}")
ORGANISATION_WORDS = frozenset(
    """Administration Agency Airlines Airways Army Association Authority Bank Bureau College Commission
    Committee Company Congress Corp Corporation Council Court Department Federation Force Foundation Fund Group
    Hospital Inc Institute League Ltd Ministry Museum Nations Office Organisation Organization Parliament Party
    Police School Senate Service Society Union University""".split()  # noqa: SIM905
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
CALENDAR = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|May|June|July|August"
    r"|(?:Septem|Octo|Novem|Decem)ber|Jan|Feb|Aug|Sept?|Oct|Nov|Dec"
)
PERSON_AFTER = re.compile(r" ?, (?:\d\d ?,|who\b)")
SPEAKER_AFTER = re.compile(r" (?:said|says|told)\b")


def find_names(text: str, phrases: Sequence[Phrase]) -> dict[Kind, list[str]]:
    """The main names of each kind in a folded text, the most telling first."""
    names: dict[Kind, list[str]] = {Kind.PERSON: [], Kind.PLACE: [], Kind.ORGANISATION: []}
    found = [name for phrase in phrases if not phrase.text.isascii() and (name := _by_form(text, phrase))]
    if any(phrase.text.isascii() for phrase in phrases) and 8 * text.count(" ") > len(text):
        found += _capitalised(text, phrases)
    for kind, name in found:
        if len(names[kind]) < MOST_NAMES and not any(name in other or other in name for other in names[kind]):
            names[kind].append(name)
    return names


def _by_form(text: str, phrase: Phrase) -> tuple[Kind, str] | None:
    """The kind and name of a Chinese or Tibetan phrase, or of the term that it grew from."""
    word, kind = phrase.term.word, phrase.term.kind
    is_named = kind >= Kind.NAME or not "一" <= word[0] <= "鿿"
    for name in (phrase.text, word) if is_named else ():
        if ORGANISATION_END.search(name) and not name.startswith(("有限", "股份", "人民")):
            return Kind.ORGANISATION, name
        if PLACE_END.search(name):
            return Kind.PLACE, name
    if kind == Kind.ORGANISATION:
        return Kind.ORGANISATION, word
    if kind == Kind.PLACE and any(rjieba.has_word(word + unit) for unit in PLACE_UNITS):
        return Kind.PLACE, word
    if kind in (Kind.PERSON, Kind.NAME):
        for name in (phrase.text, word):
            if _is_person(text, name, kind == Kind.PERSON and name == word):
                return Kind.PERSON, name
    return None


def _is_person(text: str, name: str, is_tagged: bool) -> bool:
    if "·" in name:
        return False
    start = text.find(name)
    while start >= 0 and is_tagged:
        if ROLE_BEFORE.search(text, max(0, start - 3), start) or SPEECH_AFTER.match(text, start + len(name)):
            return True
        start = text.find(name, start + 1)
    return False


def _capitalised(text: str, phrases: Sequence[Phrase]) -> list[tuple[Kind, str]]:
    """Runs of capitalised words that hold one of the topic's terms, or recur."""
    counts: Counter[str] = Counter()
    votes: Counter[tuple[str, Kind]] = Counter()
    for name, kind in _runs(text):
        counts[name] += 1
        if kind:
            votes[name, kind] += 1
    # A surname on its own is a mention of the full name.
    full_names = {name.split()[-1]: name for name, _ in counts.most_common()[::-1] if " " in name}
    kinds: dict[str, Kind] = {}
    mentions = counts.copy()
    for (name, kind), vote_count in votes.most_common():
        if kind == Kind.PERSON and name in full_names:
            mentions[full_names[name]] += counts[name]
            name = full_names[name]
        if kind != Kind.PLACE or 5 * vote_count >= counts[name]:
            kinds.setdefault(name, kind)
    roots = [phrase.term.root for phrase in phrases]
    return [
        (kinds[name], name)
        for name, count in mentions.most_common()
        if name in kinds and (count > 1 or any(root in name.lower() for root in roots))
    ]


def _runs(text: str) -> Iterator[tuple[str, Kind | None]]:
    """Each name, with the kind that this one mention shows."""
    for run in RUN.finditer(text):
        words = run[0].split()
        while words and (words[0].lower() in common_words() or CALENDAR.fullmatch(words[0])):
            del words[0]
        while words and (CALENDAR.fullmatch(words[-1]) or words[-1].lower() in common_words()):
            del words[-1]
        role = max((at for at, word in enumerate(words) if word in ROLES), default=-1)
        words = words[role + 1 :]
        if words and words[0] != "of":
            kind = _kind(
                words,
                role >= 0,
                text[max(0, run.start() - 8) : run.start()],
                text[run.end() : run.end() + 12],
            )
            yield " ".join(words), kind


def _kind(words: list[str], has_role: bool, before: str, after: str) -> Kind | None:
    head = words[words.index("of") - 1] if "of" in words else words[-1]
    if len(words) > 1 and head in ORGANISATION_WORDS:
        return Kind.ORGANISATION
    if len(words) > 1 and (head in PLACE_WORDS or words[0] in PLACE_WORDS):
        return Kind.PLACE
    if len(words) > 3 or "of" in words or words[-1].isupper() or head in ORGANISATION_WORDS:
        return None
    if has_role or before.endswith(("Mr. ", "Mrs. ", "Ms. ", "Dr. ")) or PERSON_AFTER.match(after):
        return Kind.PERSON
    if before.lower().endswith((" in ", " near ", " across ")) and not re.match(r" ?'s| [a-z]+s\b", after):
        return Kind.PLACE
    return None
