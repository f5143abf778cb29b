"""Small sites on loopback, for the crawler to be tried on."""

import random
import threading
import time
import zlib
from collections import namedtuple
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "path headers at status")
WORDS = "council harbour river budget school bridge market storm railway clinic festival orchard".split()  # noqa: SIM905


def headline(key):
    return f"Town hears the news of {key} this week"


def prose(key):
    words = random.Random(str(key))
    sentences = (f"The {' and the '.join(words.choices(WORDS, k=6))} were discussed." for _ in range(12))
    return "".join(f"<p>{first} {next(sentences)} {next(sentences)}</p>" for first in sentences)


def article(key, *, title=None, head="", body=None, after="", time="2024-03-05T10:00:00+08:00"):
    title = headline(key) if title is None else title
    stamp = f'<meta property="article:published_time" content="{time}">' if time else ""
    return (
        f"<html><head><title>{title}</title>{stamp}{head}</head><body>"
        f"<article><h1>{title}</h1>{body or prose(key)}</article>{after}</body></html>"
    )


def index(*articles, head="", **labels):
    """A list of headlines, then short links given as label=address."""
    items = "".join(f'<li><a href="{url}">{headline(url)}</a></li>' for url in articles)
    menu = "".join(f'<a href="{url}">{label}</a> ' for label, url in labels.items())
    return f"<title>Gazette</title>{head}<body><ul>{items}</ul><nav>{menu}</nav></body>"


def feed(*items):
    """Each item is an address, or an address and more of the item's XML."""
    pairs = ((item, "") if isinstance(item, str) else item for item in items)
    return f"<rss><channel>{''.join(f'<item><link>{u}</link>{x}</item>' for u, x in pairs)}</channel></rss>"


def sitemap(*items, tag="url"):
    pairs = ((item, "") if isinstance(item, str) else item for item in items)
    root = "urlset" if tag == "url" else "sitemapindex"
    return f"<{root}>{''.join(f'<{tag}><loc>{u}</loc>{x}</{tag}>' for u, x in pairs)}</{root}>"


def redirect(url):
    return 302, {"Location": url}, ""


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, to (status, headers, body), or to a function of the handler."""

    request_queue_size = 128

    def __init__(self, pages, address="127.0.0.1", name=None, port=0):
        super().__init__((address, port), Handler)
        self.pages, self.requests = pages, []
        self.url = f"http://{name or address}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add_articles(self, *paths, **options):
        self.pages |= {path: article(path, **options) for path in paths}

    def take_paths(self):
        """What was asked for since the last call, robots.txt aside."""
        requests, self.requests = self.requests, []
        return [request.path for request in requests if request.path != "/robots.txt"]

    def handle_error(self, request, client_address):
        pass  # The crawler hangs up on some of these pages, as it should.


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        arrived, pages = time.monotonic(), self.server.pages
        page = pages.get(self.path, pages.get("*", (404, {}, "")))
        if callable(page):
            page = page(self)
        if page is None:
            return
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        body = body if isinstance(body, bytes) else body.encode()
        etag = f'"{zlib.crc32(body)}"'
        if status == 200 and self.headers["If-None-Match"] == etag:
            status, body = 304, b""
        self.server.requests.append(Request(self.path, self.headers, arrived, status))
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "ETag": etag} | headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def pour(self, start, chunk, pause=0.0):
        """Send a response that never ends."""
        with suppress(OSError):
            self.wfile.write(start)
            while True:
                self.wfile.write(chunk)
                time.sleep(pause)

    def log_message(self, *arguments):
        pass
