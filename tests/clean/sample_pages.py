"""The parts that the cleaning tests build their pages from. All of it is invented."""

HEADLINE = "River ferry returns after a winter of repairs"
PARAGRAPHS = [
    "The river ferry sailed again on Monday, four months after a cracked hull took it out of service.",
    "Engineers replaced both propellers, rebuilt the ramp and painted the deck, the harbour office said.",
    "Commuters had faced a detour of forty minutes, and shops on the east bank lost a third of their trade.",
    "Fares will stay the same until the autumn, when the council is to debate a second boat for the route.",
    "A brass band met the first crossing, which carried ninety passengers, eleven bicycles and a goat.",
    "The timetable is unchanged on weekdays, but the last boat on Saturdays now leaves an hour later.",
    "Work on the western landing stage, which floods at spring tides, is planned for next year.",
]
TEXT = "\n".join(PARAGRAPHS)
CHINESE_HEADLINE = "青川渡口检修四个月后恢复通航"
CHINESE_TEXT = "青川渡口今天上午恢复通航，首班渡船载着九十名乘客驶向东岸。港务部门表示，票价年内保持不变。"


def paragraphs(texts=PARAGRAPHS):
    return "".join(f"<p>{text}</p>" for text in texts)


def links(count=12):
    items = (
        f'<li><a href="/{n}.html">Council puts off its vote on bridge number {n}</a></li>'
        for n in range(count)
    )
    return f"<ul>{''.join(items)}</ul>"


def page(body, head="", title=f"{HEADLINE} | Harbour Post", language=""):
    menu = '<div><a href="/">Home</a> <a href="/news">News</a> <a href="/sport">Sport</a></div>'
    return (
        f'<html lang="{language}"><head><title>{title}</title>{head}</head><body>{menu}{body}</body></html>'
    )


def article(before="", inside="", after="", **options):
    text = paragraphs(PARAGRAPHS[:4]) + inside + paragraphs(PARAGRAPHS[4:])
    return page(f"<div><h1>{HEADLINE}</h1>{before}<div>{text}</div></div>{after}", **options)


def chinese_article(dateline="", text=CHINESE_TEXT, after="", **options):
    body = f"<div><h2>{CHINESE_HEADLINE}</h2><div>{dateline}</div><div><p>{text}</p></div></div>{after}"
    return page(body, title=f"{CHINESE_HEADLINE}_本地_青川新闻网", **options)
