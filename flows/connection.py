"""The server that Prefect's settings name."""

import re

import httpx
from prefect import get_client
from prefect.settings import get_current_settings

from topictide.errors import TopictideError


def check_connection() -> None:
    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except (httpx.HTTPError, httpx.InvalidURL, RuntimeError) as error:
        raise TopictideError(
            f"no Prefect server answers at {without_password(get_current_settings().api.url)}; "
            "start it, correct or unset PREFECT_API_URL, or use `run --direct`"
        ) from error


def ui_address() -> str:
    return without_password(get_current_settings().ui_url)


def without_password(url: str | None) -> str:
    return re.sub(r"//[^/]*@", "//", url or "")
