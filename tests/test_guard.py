import asyncio
import os

import httpx
import pytest

from topictide.guard import Guard, credentials, sign_in_link
from topictide.workspace import Workspace

ADDRESS = "http://127.0.0.1:4200"


async def hello(scope, receive, send):
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"hello"})


def call(url=ADDRESS, method="GET", secret="s3cret", **options):
    async def request():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(Guard(hello, secret))) as client:
            return await client.request(method, url, **options)

    return asyncio.run(request())


def cookie_of(secret):
    return call(sign_in_link(ADDRESS, secret), secret=secret).headers["set-cookie"].partition(";")[0]


def test_the_link_signs_in_and_leaves_the_address():
    answer = call(f"{ADDRESS}//topics/7?period=day&token=s3cret")
    assert (answer.status_code, answer.headers["location"]) == (303, "/topics/7?period=day")
    assert "s3cret" not in answer.headers["set-cookie"]
    page = call(headers={"Cookie": f'odd="; {cookie_of("other")}; {cookie_of("s3cret")}'})
    assert page.text == "hello"
    assert "default-src 'self'" in page.headers["content-security-policy"]


def test_a_program_sends_the_secret():
    assert call(method="POST", auth=tuple(credentials("s3cret").split(":"))).text == "hello"
    assert call(headers={"Authorization": "Bearer s3cret"}).text == "hello"


def test_without_this_workspaces_secret_nothing_is_served():
    assert cookie_of("other").partition("=")[0] != cookie_of("s3cret").partition("=")[0]
    answers = [
        call(),
        call(f"{ADDRESS}/?token=错"),
        call(auth=("topictide", "other")),
        call(headers={"Cookie": cookie_of("other")}),
    ]
    assert {answer.status_code for answer in answers} == {401}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Origin": "https://news.example"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "news.example:4200", "Origin": "http://news.example:4200"}, 403),
    ],
)
def test_only_the_servers_own_pages_may_use_the_cookie(headers, status):
    assert call(headers=headers | {"Cookie": cookie_of("s3cret")}).status_code == status


@pytest.mark.skipif(os.name == "nt", reason="reads POSIX modes")
def test_a_workspace_is_closed_to_other_users_but_a_common_folder_stays_open(workspace, tmp_path):
    workspace.private_folder.mkdir(parents=True)
    parts = (workspace.folder, workspace.private_folder, workspace.store_path, workspace.published_path)
    for path in parts:
        path.touch()
        path.chmod(0o755)
    workspace.create()
    assert [path.stat().st_mode & 0o777 for path in parts] == [0o700] * 4
    assert workspace.secret() == Workspace(workspace.folder).secret() != Workspace(tmp_path).secret()
    tmp_path.chmod(0o1777)
    Workspace(tmp_path).create()
    assert tmp_path.stat().st_mode & 0o777 == 0o777
