"""Sites with little markup to go by, and the pagers of Chinese government sites."""

import pytest
from crawl.loopback import article, feed, index

WORDS = ["Flood", "Budget", "School", "Ferry", "Museum", "Harvest"]


def story(word):
    return f"<p>The {word} committee met on Monday. It agreed a new plan. Work starts in June.</p>"


def page(title, body):
    return f"<title>{title}</title>{body}"


def links(words, label="{} plan agreed"):
    return "".join(f'<li><a href="/{word}.html">{label.format(word)}</a></li>' for word in words)


@pytest.mark.parametrize(
    "body",
    ["{story}", "<h1>{title}</h1>{story}" + links(WORDS, "The town agrees a new {} plan after long talks")],
    ids=["no heading", "among headlines"],
)
def test_three_sentences_are_an_article_and_are_fetched_once(serve, crawl, stored, body):
    titles = {word: f"{word} plan agreed" for word in WORDS}
    pages = {f"/{w}.html": page(t, body.format(title=t, story=story(w))) for w, t in titles.items()}
    site = serve(pages | {"/": page("News", links(WORDS))})
    crawl(site.url)
    assert set(stored()) == set(pages)
    site.take_paths()
    crawl(site.url)
    assert {request.status for request in site.requests if request.path != "/robots.txt"} == {304}


def test_a_short_section_and_a_tag_with_one_post_are_indexes(serve, crawl, stored):
    blurb = "<h1>News</h1><p>All the latest news from the town, updated every single day.</p>"
    post = f'<h2><a href="/Ferry.html">Ferry plan agreed</a></h2><div>June 1, 2024</div>{story("Ferry") * 3}'
    site = serve(
        {
            "/": index(News="/news/", Ferry="/tag/ferry/"),
            "/news/": page("News", blurb + links(WORDS[:2])),
            "/tag/ferry/": page("Ferry", f"<h1>Tag: ferry</h1><article>{post}</article>"),
        }
    )
    site.add_articles(*(f"/{word}.html" for word in WORDS))
    crawl(site.url)
    assert set(stored()) == {"/Flood.html", "/Budget.html", "/Ferry.html"}
    site.pages["/news/"] += links(["School"])
    assert crawl(site.url).counts == {"new": 1}


@pytest.mark.parametrize(
    ("script", "first", "name"),
    [
        ('createPageHTML(3, {}, "index", "html");', 0, "index_{}.html"),
        ("createPageHTML('page_div',3, {},'list','shtml',60);", 1, "list_{}.shtml"),
        ("var currentPage = {}; var countPage = 3;", 0, "index_{}.html"),
    ],
)
def test_a_pager_that_a_script_writes(serve, crawl, stored, script, first, name):
    site = serve()
    for number in range(first, first + 3):
        path = "/xw/" + (name.format(number) if number > first else "")
        site.pages[path] = index(f"./t{number}.html") + f"<script>{script.format(number)}</script>"
        site.add_articles(f"/xw/t{number}.html")
    crawl(f"{site.url}/xw/")
    assert len(stored()) == 3
    assert sorted(site.take_paths()) == sorted(site.pages)


def test_rows_that_are_sent_as_xml_in_a_script(serve, crawl, stored):
    records = "".join(f"<record><![CDATA[{links([word])}]]></record>" for word in WORDS)
    site = serve({"/": f'<script type="text/xml"><datastore>{records}</datastore></script>'})
    site.add_articles(*(f"/{word}.html" for word in WORDS))
    crawl(site.url)
    assert len(stored()) == len(WORDS)


def test_a_new_time_in_the_feed_announces_a_correction(serve, crawl):
    site = serve({"/a": article("a")})
    for day, counts in (5, {"new": 1}), (6, {"updated": 1}):
        site.pages["/rss"] = feed(("/a", f"<pubDate>2024-03-0{day}</pubDate>"))
        assert crawl(f"{site.url}/rss").counts == counts
        site.pages["/a"] = site.pages["/a"].replace("discussed", "debated")
