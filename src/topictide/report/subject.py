"""The place or group that a topic is about, for the workbook."""

import re

import rjieba

from topictide.report.model import Topic

# Shorter Chinese keywords are mostly common words.
SHORTEST_NAME = 4
# A run of words up to the last that ends an address or a body's name.
_ADDRESS = re.compile(r"\w+(?:[省市县区镇乡村路苑园城湾期]|街道|广场|公司|学校|[中小大]学|医院)")


def subject(topic: Topic) -> str:
    """The parts of its title that are names, else the name that it mentions most."""
    title, names = topic.title, [*topic.places, *topic.organisations]
    marks = [" "] * len(title)
    # A name that no dictionary knows, such as an estate's, still comes first among the keywords.
    unknown = [word for word in topic.keywords[:1] if len(word) >= SHORTEST_NAME and not word.isascii()]
    found = [name for name in names if name in title] + _addresses(title)
    for name in found + [word for word in unknown if word in title and not _is_located(found)]:
        marks[title.index(name) : title.index(name) + len(name)] = name
    return " ".join("".join(marks).split() or names[:1] or topic.keywords[:1])


def _addresses(title: str) -> list[str]:
    """An address has no verb or particle, but for single characters that a segmenter leaves of a name."""
    found, run, is_noun = [], "", False
    for word, tag in rjieba.tag(title, False):
        is_break = not word.isalnum() or tag[0] in "pcr" or tag == "uj" or (tag == "v" and len(word) > 1)
        # A lone noun before a place is not part of it, as in 建议北京市.
        run = "" if is_noun and tag in ("ns", "eng") else run
        is_noun = not run and tag in ("n", "vn")
        run = "" if is_break or (tag == "v" and not run) else run + word
        if _ADDRESS.fullmatch(run):
            found.append(run)
    return found


def _is_located(names: list[str]) -> bool:
    return any(len(name) > SHORTEST_NAME + 1 for name in names)
