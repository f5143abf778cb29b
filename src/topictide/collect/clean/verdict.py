"""Whether a page is an article, and if not, what it is."""

from topictide.collect.clean import rules
from topictide.collect.clean.body import prose
from topictide.collect.clean.layout import Line


def why_not_an_article(title: str, text: list[Line]) -> str | None:
    size = sum(map(prose, text))
    words = "\n".join([title, *(line.text for line in text)])
    if size < 400:
        for pattern, reason in (
            (rules.ERROR_NOTICE, "error page"),
            (rules.LOGIN_NOTICE, "login wall"),
            (rules.SCRIPT_NOTICE, "needs JavaScript"),
        ):
            if pattern.search(words):
                return reason
    return "too little text" if size < 30 else None
