"""One bad value in a feed or a page must not cost its other links."""

from datetime import UTC, datetime

import pytest
from crawl.loopback import feed, index

from topictide.collect.web.parsing import PageContext, read


@pytest.mark.parametrize(
    "text",
    [
        feed(("/a", "<title>Floods &#55357;&#56832; &#xD83D; &#0; &#99999999;</title>")),
        '<feed xml:base="/"><entry><link href="//[1a]/"/></entry><entry><link href="a"/></entry></feed>',
        index("/a", head='<meta http-equiv="refresh" content="0;url=//[1a]/">'),
        index("/a", head='<base href="//[1a]/">'),
    ],
    ids=["surrogates", "link", "refresh", "base"],
)
def test_the_sound_link_is_read(text):
    reading = read(text.encode(), PageContext("http://a.example/", datetime(2024, 3, 5, tzinfo=UTC)))
    assert [link.url for link in reading.links] == ["http://a.example/a"]
