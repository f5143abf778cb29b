"""Whether a page is an article, and if not, what it is."""

from dataclasses import dataclass

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Layout, Line
from topictide.collect.clean.surroundings import TIMESTAMP, Surroundings, is_headline_link

# With this much prose (about 80 words, or 170 Chinese characters) a text needs no other evidence.
AMPLE_PROSE = 500
# One short sentence.
LEAST_PROSE = 20
# An index has at least this many links to articles.
INDEX_LINKS = 5


@dataclass(frozen=True)
class Evidence:
    layout: Layout
    surroundings: Surroundings
    headline: Line | None
    title: str
    text: list[Line]
    is_dated: bool
    is_declared_article: bool
    has_scripts: bool
    has_password_field: bool


def why_not_an_article(page: Evidence) -> str | None:
    prose = sum(line.prose for line in page.text)
    is_vouched_for = page.is_declared_article and page.is_dated and page.headline is not None
    if prose < AMPLE_PROSE and (notice := _notice(page, prose)):
        return notice
    if not is_vouched_for and (listing := _listing(page, prose)):
        return listing
    if prose >= AMPLE_PROSE or (prose >= LEAST_PROSE and _is_short_article(page, prose)):
        return None
    if sum(map(is_headline_link, page.layout.lines)) >= INDEX_LINKS and not is_vouched_for:
        return "index page"
    if page.has_scripts and sum(line.prose for line in page.layout.lines) < AMPLE_PROSE and not page.headline:
        return "needs JavaScript"
    return "too little text"


def _notice(page: Evidence, prose: float) -> str | None:
    lines = page.text or page.layout.lines[:50]
    words = "\n".join([page.title, *(line.text[:AMPLE_PROSE] for line in lines)])
    # A dated news brief may well report that a page was deleted, or tell readers to log in somewhere.
    if page.is_dated and page.headline and prose > AMPLE_PROSE / 4:
        return None
    if rules.ERROR_NOTICE.search(words):
        return "error page"
    if rules.CHALLENGE_NOTICE.search(words):
        return "robot check"
    if rules.SCRIPT_NOTICE.search(words):
        return "needs JavaScript"
    if rules.LOGIN_NOTICE.search(words) or (
        page.has_password_field and not page.is_dated and len(page.layout.lines) < 30
    ):
        return "login wall"
    return None


def _listing(page: Evidence, prose: float) -> str | None:
    for boxes, kind in ((page.surroundings.teasers, "index page"), (page.surroundings.posts, "forum page")):
        cover = page.layout.cover(boxes)
        if sum(line.prose for line in page.text if cover[line.index]) > prose / 2:
            return kind
    return None


def _is_short_article(page: Evidence, prose: float) -> bool:
    """A few sentences are an article when they stand right under a headline, or are most of the page."""
    lines = page.layout.lines
    marked = page.layout.cover(page.surroundings.marked)
    links = sum(map(is_headline_link, lines))
    if (
        links < INDEX_LINKS
        and prose > sum(line.prose for line in lines) / 2
        and not all(marked[line.index] for line in page.text)
    ):
        return page.headline is not None or prose > 4 * LEAST_PROSE
    if not page.headline or page.headline.index > page.text[-1].index:
        return False
    between = lines[page.headline.index + 1 : page.text[-1].index]
    if sum(map(is_headline_link, between)) >= INDEX_LINKS and not page.is_declared_article:
        return False
    return page.is_dated or page.headline.size >= 30
