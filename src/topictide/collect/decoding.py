"""Bytes into text: valid UTF-8 first, then the declared charset, then detection.

BeautifulSoup finds the declaration. turbohtml decodes by its meaning in the WHATWG Encoding Standard,
where gb2312 is GBK and big5 includes HKSCS. Its detector overrules the label of a page that is plainly
Chinese. resiliparse detects the encoding of the rest, since it forgives damaged bytes.
"""

from contextlib import suppress
from typing import cast

import turbohtml.detect  # It also registers the whatwg-* codecs.
from bs4.dammit import EncodingDetector
from resiliparse.parse.encoding import detect_encoding

# The share of the characters beyond ASCII that may be unreadable. Sites cut their summaries in
# mid-character, so the right encoding leaves a few. A wrong one leaves most.
MOST_DAMAGE = 0.5
# Bytes beyond ASCII that it takes to overrule a label. Fewer lets a word or two be taken for Chinese.
LEAST_TELLING_BYTES = 40
ASCII = bytes(range(128))


def decode(data: bytes) -> str:
    """The text of a page or a feed."""
    return decode_page(data)[0]


def decode_page(data: bytes, charset: str | None = None) -> tuple[str, str]:
    """The text and the name of its encoding. `charset` is the one in the Content-Type header."""
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    with suppress(UnicodeError):
        return data.decode(marked or "utf-8"), marked or "utf-8"
    readings = []
    # The page's own label comes before the header, which is often only the server's default.
    for label in dict.fromkeys(filter(None, (marked, "utf-8", _chinese_encoding(data), declared, charset))):
        with suppress(LookupError, ValueError):
            readings.append((data.decode(f"whatwg-{label}"), label))
    text, encoding = min(readings, key=lambda reading: _damage(reading[0]))
    if _damage(text) <= MOST_DAMAGE:
        return text, encoding
    encoding = cast(str, detect_encoding(data, max_len=len(data)))
    return data.decode(encoding, "replace"), encoding


def _chinese_encoding(data: bytes) -> str | None:
    """GBK or Big5, if the bytes read best so. Under a wrong label they often decode with no error."""
    found = turbohtml.detect.detect(data.replace(b"<", b" ")).encoding  # Without tags, it sees no label.
    is_plain = found in ("GBK", "Big5") and len(data.translate(None, ASCII)) >= LEAST_TELLING_BYTES
    return str(found).lower() if is_plain else None


def _damage(text: str) -> float:
    unreadable = text.count("\ufffd")
    return unreadable and unreadable / (len(text) - len(text.encode("ascii", "ignore")))
