"""Stands in for the page reader, inside the parsing processes."""

import os
import re

from topictide.collect.web.reading import read


def read_badly(body, context):
    if context.url.endswith("/crash"):
        os._exit(139)
    if context.url.endswith("/hang"):
        re.fullmatch(r"(a+)+", "a" * 80 + "b")
    if context.url.endswith("/raise"):
        raise RecursionError
    return read(body, context)
