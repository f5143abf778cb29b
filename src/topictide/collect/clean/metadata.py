"""What a page says about itself: its title and meta tags, and its JSON-LD."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from bs4 import BeautifulSoup, SoupStrainer
from turbohtml import Document

from topictide.collect.clean.layout import tidy

STRAINER = SoupStrainer(["title", "meta", "link"])
# Broken markup ends the head early, so these are gathered from the whole page.
STATING_TAGS = "title:not(svg *), meta[content], link[rel~=canonical i]"
NAMING_ATTRIBUTES = ("name", "property", "itemprop", "http-equiv")
MAX_TAGS = 300
KEYWORD_SEPARATOR = re.compile("[,，;；、|]")
# Read by pattern, since much JSON-LD is not valid JSON.
LINKED_DATA = re.compile(
    r'"(headline|datePublished|dateCreated|uploadDate|@type)"\s*:\s*\[?\s*"((?:[^"\\]|\\.){1,400})"'
)


@dataclass(frozen=True)
class Metadata:
    title: str
    canonical_url: str | None
    # The first value under each name, in the page's order. `DC.Date.Issued` is `dcdateissued`.
    tags: dict[str, str]
    linked_data: dict[str, list[str]]

    def first(self, *names: str) -> str:
        return next((self.tags[name] for name in names if name in self.tags), "")

    @property
    def description(self) -> str:
        others = (name for name in self.tags if name.endswith(("description", "abstract")))
        return self.first("description", "ogdescription", *others)

    @property
    def keywords(self) -> tuple[str, ...]:
        stated = self.first("keywords", "keyword", "newskeywords", "dcsubject", "articletag")
        words = KEYWORD_SEPARATOR.split(stated)
        if len(words) == 1 and re.search("[\u3400-\u9fff]", stated):
            words = stated.split()
        return tuple(dict.fromkeys(filter(None, map(str.strip, words))))


def read_metadata(document: Document) -> Metadata:
    markup = "".join(tag.html for tag in document.select(STATING_TAGS)[:MAX_TAGS])
    soup = BeautifulSoup(markup, "html.parser", parse_only=STRAINER)
    tags: dict[str, str] = {}
    for tag in soup.find_all("meta"):
        if content := tidy(html.unescape(str(tag["content"]))):
            for attribute in NAMING_ATTRIBUTES:
                if name := tag.get(attribute):
                    tags.setdefault(re.sub("[^a-z]", "", str(name).lower()), content)
    canonical = str(soup.link.get("href", "")).strip() if soup.link else ""
    title = tidy(soup.title.get_text()) if soup.title else ""
    return Metadata(title, canonical or None, tags, _linked_data(document))


def _linked_data(document: Document) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for script in document.select('script[type*="ld+json" i]'):
        for key, value in LINKED_DATA.findall(script.text):
            with suppress(msgspec.DecodeError):
                found.setdefault(key, []).append(tidy(html.unescape(msgspec.json.decode(f'"{value}"'))))
    return found
