"""The people, places and organisations that a text is about.

A dictionary's tags alone are often wrong (高峰 is a peak far more often than a man), so a name is listed
only where its own form or the words beside it confirm its kind.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import rjieba

from topictide.describe.english_names import find_english_names
from topictide.describe.keywords import Phrase
from topictide.text.scripts import TSHEG
from topictide.text.tokens import Kind

MOST_NAMES = 5
MOST_MENTIONS = 6
LONGEST_PERSON = 6
_LISTED = (Kind.PERSON, Kind.PLACE, Kind.ORGANISATION)

ORGANISATION_END = re.compile(
    "..(?:公司|集团|银行|证券|基金|股份|大学|学院|中学|小学|学校|幼儿园|医院|法院|检察院|研究[院所]|派出所"
    "|[支大]队|委员会|协会|政府|[^大全开结格布]局|俱乐部|气象台|博物[馆院]|[乳药矿]业|航空)$"
    "|་(?:ལྷན་ཚོགས|ལྷན་ཁང|སྨན་ཁང|མཛོད་ཁང|སློབ་གྲྭ|ཀུང་སི|སྲིད་གཞུང|(?<!སྣ་)ཚོགས་པ)$"
)
SURE_PLACE_END = re.compile(
    "..(?:[街大]道|[社小]区|[花家公]园|苑|新城|遗址|机场)$|་(?:རྫོང|ཁུལ|ཞིང་ཆེན|གྲོང་ཁྱེར|གྲོང་རྡལ)$"
)
PLACE_END = re.compile(
    f"..(?:[省县区镇乡村州路街江河湖岛]|(?<![上城股超夜楼都])市)$|{SURE_PLACE_END.pattern}"
)
# With one of these after it, a true place is in the dictionary: 河北省, 涿州市, 日本政府.
PLACE_UNITS = ("省", "市", "县", "政府", "共和国")
# These end an organisation only if the dictionary says so too: 外交部, but not 内部.
BODY_ENDS = tuple("部局委院党社会队盟署厅台军国")
ROLE_BEFORE = re.compile(
    "(?:总统|总理|首相|主席|书记|主任|经理|总裁|大臣|教授|律师|专家|演员|歌手|导演|作家|选手|球员|教练|议员|大使|[发创候负告疑导]"
    "[言始选责]?人|[部市省县区局院校队厅处外防事书]长|CEO)$"
)
SPEECH_AFTER = re.compile("表示|[说称][，,：:“]|介绍|告诉|指出|认为|强调|回应|宣布|发文|先生|女士|同志")
# Says what sort of body or place it is, but not which.
UNNAMED = re.compile(
    "有限|股份|人民|[该本全我省市县区]|党和|[社小]区|上市|..[局队]$|.[区市]$|.*[东南西北]部$|.{1,3}[医生]院$|通讯社|.[城镇]区"
)


def find_names(text: str, phrases: Sequence[Phrase]) -> tuple[list[str], ...]:
    """The main people, places and organisations of a folded text, the most telling first."""
    names: dict[Kind, list[str]] = {kind: [] for kind in _LISTED}
    spelt = [phrase.term.root for phrase in phrases if phrase.term.root < TSHEG]
    if 2 * len(spelt) > len(phrases):
        found = find_english_names(text, spelt)
    else:
        likely = [each for each in phrases if each.term.kind > Kind.NUMBER or each.text != each.term.word]
        found = [named for phrase in likely if (named := _in_context(text, phrase))]
    for kind, name in found:
        same = next((other for other in names[kind] if name in other or other in name), None)
        if same and len(name) == len(same) + 1:
            names[kind][names[kind].index(same)] = name
        elif not same and len(names[kind]) < MOST_NAMES:
            names[kind].append(name)
    return tuple(names.values())


def _in_context(text: str, phrase: Phrase) -> tuple[Kind, str] | None:
    """The kind and name of a Chinese or Tibetan phrase, or of the term that it grew from."""
    word, tagged = phrase.term.word, phrase.term.kind
    if phrase.text == word:
        if kind := kind_by_form(word, tagged):
            return kind, word
        is_person = tagged <= Kind.PERSON and _is_person(text, word, tagged == Kind.PERSON)
        return (Kind.PERSON, word) if is_person else None
    kind = kind_by_form(phrase.text, Kind.NAME)
    if tagged < Kind.NAME:
        # A phrase around an ordinary word ends in one character of a place's name too often by chance.
        is_sure = kind != Kind.PLACE or SURE_PLACE_END.search(phrase.text)
        return (kind, phrase.text) if kind and is_sure else None
    if kind:
        return kind, phrase.text
    if word in phrase.text and (kind := kind_by_form(word, tagged)):
        return kind, word
    # The segmenter parts an unknown name from its last character, as in 青岚 江.
    if len(name := phrase.text[: len(word) + 1]) > len(word) and (kind := kind_by_form(name, Kind.NAME)):
        return kind, name
    # A transliterated name is cut into a fragment and lone characters, which its phrase has joined again.
    name = phrase.text if "·" in phrase.text or len(phrase.text) == len(word) + 1 else word
    return (Kind.PERSON, name) if _is_person(text, name, tagged == Kind.PERSON) else None


@lru_cache(100_000)
def kind_by_form(name: str, tagged: int) -> Kind | None:
    """The kind that a name shows by itself, wherever it stands."""
    if UNNAMED.match(name):
        return None
    if ORGANISATION_END.search(name) or (tagged == Kind.ORGANISATION and name.endswith(BODY_ENDS)):
        return Kind.ORGANISATION
    if tagged != Kind.PERSON and PLACE_END.search(name):
        return Kind.PLACE
    if (tagged == Kind.PLACE or len(name) > 2) and any(map(rjieba.has_word, map(name.__add__, PLACE_UNITS))):
        return Kind.PLACE
    # A long name that the dictionary calls a place is one, unless it starts or ends with an ordinary word.
    is_foreign = (
        tagged == Kind.PLACE and len(name) > 2 and not (_is_ordinary(name[:2]) or _is_ordinary(name[-2:]))
    )
    return Kind.PLACE if is_foreign and rjieba.has_word(name) else None


def _is_ordinary(word: str) -> bool:
    return rjieba.has_word(word) and not rjieba.tag(word, False)[0][1].startswith(("nr", "ns", "nz"))


def _is_person(text: str, name: str, is_tagged: bool) -> bool:
    """It takes two signs, of the dictionary's tag, a role before it and speech after it."""
    signs = int(is_tagged)
    if name.endswith("人") or (len(name) > LONGEST_PERSON and "·" not in name):
        return False
    for before, after in pairwise(text.split(name, MOST_MENTIONS)):
        has_role = bool(ROLE_BEFORE.search(before[-3:])) and not after.startswith("·")
        # With other letters before it, the name may be only the end of one.
        is_whole = has_role or (is_tagged and not before[-1:].isalpha())
        signs += has_role + (is_whole and bool(SPEECH_AFTER.match(after)))
        if signs >= 2:
            return True
    return False
