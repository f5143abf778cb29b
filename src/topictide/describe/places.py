"""Where a document or a group of documents is set."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import rjieba

from topictide.describe.english_names import find_english_names
from topictide.describe.headlines import clean_title, is_chinese
from topictide.describe.names import kind_by_form
from topictide.describe.sentences import split_opening
from topictide.text.normalise import fold
from topictide.text.scripts import HAN, HAS_TIBETAN, TIBETAN, TSHEG
from topictide.text.tokens import Kind

# Characters of the text that are read when the title names no place. Further on, places are mostly asides.
LEAD_LENGTH = 120
MOST_PLACES = 4

# A place known by a letter, as in published exports: A7县.
_LETTERED = re.compile(r"(?<![A-Za-z0-9])[A-Z]\d{0,2}[市区县]")
_TIBETAN_PLACE = re.compile(f"(?:[{TIBETAN}]+{TSHEG}){{2}}(?:རྫོང|ཁུལ|ཞིང{TSHEG}ཆེན|གྲོང{TSHEG}ཁྱེར)(?![{TIBETAN}])")
_ADMINISTRATIVE = re.compile(rf"(?:[A-Z]\d{{0,2}}|[{HAN}]{{2,3}}?)(?:[省市县]|(?<![小社园片景校])区)")
# What an address, a body or a group of people ends with.
_ENDING = re.compile(
    r".(?:[省市县区镇乡村组路街巷道苑园城湾期府庭郡寓厦岸院校馆厂站场店心线桥湖山滩]|公司|集团|银行|[中小大]学"
    r"|[居村市农渔]民|业主|[职员民]工|[学考]生|[教老]师|士官|[军老]人|人员|司机|家长|商户)$"
)
# Words with which a message says what it is, before it says what it is about.
_REQUEST = re.compile(r"(?:关于|再次|强烈|实名|投诉|举报|反映|咨询|建议|质疑|请问|请求|希望|[恳敬]?请|对)+")


def places_named(title: str, text: str) -> list[str]:
    """The places that a document's title names, or else its lead. Districts and counties come first."""
    title = fold(clean_title(title))
    places = _find_places(title)
    if not any(map(_is_district, places)):
        carried, body, _ = split_opening(text)
        in_text = _find_places(
            fold(f"{carried}\n{body[: LEAD_LENGTH * (1 if is_chinese(body) else 4)]}"), title
        )
        places += [place for place in in_text if not places or _is_district(place)]
    return sorted(dict.fromkeys(places), key=lambda place: not _is_district(place))[:MOST_PLACES]


def _is_district(place: str) -> bool:
    return place.endswith(("区", "县", "旗", "རྫོང"))


def _find_places(text: str, title: str = "") -> list[str]:
    if HAS_TIBETAN.search(text):
        return _TIBETAN_PLACE.findall(text)
    if not is_chinese(text):
        return [name for kind, name in find_english_names(f"{title}\n{text}", [""]) if kind == Kind.PLACE]
    named = [_full_name(word) for word, tag in rjieba.tag(text, False) if tag in ("ns", "nr", "nz", "nrt")]
    return _LETTERED.findall(text) + list(filter(None, named))


@lru_cache(50_000)
def _full_name(word: str) -> str:
    """One name for a country or an administrative area, as 涿州市 for 涿州. Any other word gives ""."""
    tag = rjieba.tag(word, False)[0][1]
    if len(word) < 2 or kind_by_form(word, Kind.PLACE if tag == "ns" else Kind.NAME) != Kind.PLACE:
        return ""
    if word.endswith(("省", "市", "县", "区", "旗")):
        return word if len(word) > 2 else ""
    units = (unit for unit in "省市县" if rjieba.has_word(word + unit))
    return word + next(units, "") if tag == "ns" and word[-1] not in "路街镇乡村道园" else ""


def find_subject(title: str, keywords: Sequence[str], names: Sequence[str]) -> str:
    """The estate, scheme, body or group of people that a title is about, with its district.

    That is the title's first run of nouns, up to the last word that ends an address or a telling name.
    """
    title = fold(title)
    subject = ""
    if is_chinese(title):
        subject = _address(title, keywords, names)
    if subject and not _ADMINISTRATIVE.sub("", subject):
        # Only a city or a district: what in it is meant is the first keyword that is no verb.
        nouns = (word for word in keywords if word not in subject and _is_noun(word))
        noun = next((word for word in nouns if word in title or word in names), "")
        return noun if subject in noun else f"{subject}{noun}"
    return subject or " ".join([name for name in names if name in title][:2] or names[:1] or keywords[:1])


def _address(title: str, keywords: Sequence[str], names: Sequence[str]) -> str:
    known = [found.start() for found in _LETTERED.finditer(title)] + [title.find(name) for name in names]
    request = _REQUEST.match(title)
    begins = request.end() if request else 0
    place = min((start for start in known if start >= 0), default=begins)
    # An unknown name may stand before the first known one.
    start = begins if len("".join(_noun_run(title[begins:], names))) > place - begins else place
    run, address = "", ""
    for word in _noun_run(title[start:], names):
        run += word
        is_named = any(run.endswith(name) for name in names)
        # Past the city, a top keyword names an estate or a scheme, whatever its form.
        is_keyword = not _ADMINISTRATIVE.sub("", address) and any(map(run.endswith, keywords[:2]))
        if is_named or _ENDING.search(run) or is_keyword:
            address = run
    return address


def _noun_run(text: str, names: Sequence[str]) -> list[str]:
    """The first words of a text, up to a verb or a particle. Lone characters are parts of unknown names."""

    def is_part(tagged: tuple[str, str]) -> bool:
        word, tag = tagged
        if any(word in name for name in names):
            return True
        if len(word) == 1:
            return word.isalnum() and word not in "的在被有无不是与为因对从到向存未将已能"
        return tag[0] not in "vdcprfil" or tag == "vn"

    return [word for word, _ in takewhile(is_part, rjieba.tag(text, False))]


def _is_noun(word: str) -> bool:
    return rjieba.tag(word, False)[-1][1][0] not in "vadil"
