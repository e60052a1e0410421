"""`serve`, with an author at the editor and the page open beside it."""

import re
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.builder.courses import COMMAND, contents

PATIENT = {"timeout": 30_000}


@contextmanager
def serving(draft):
    arguments = [*COMMAND, "serve", draft.folder, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(arguments, **pipes) as server:
        try:
            yield next(url for line in server.stdout for url in re.findall(r"http://\S+", line))
        finally:
            server.send_signal(signal.SIGINT)
        said = server.stdout.read()
    assert said.endswith("Stopped.\n") and "Traceback" not in said


def test_the_page_follows_every_save_and_outlives_mistakes(draft, visit):
    draft.edit("course.toml", 'id = "frozen"', "id = frozen")
    with serving(draft) as url:
        reader = visit(f"{url}index.html?room.slip=0.2", height=400, wait=False, noisy=True)
        page, report = reader.page, reader.page.locator("#build-report")
        expect(report).to_contain_text("course.toml:3: this is not valid TOML")

        draft.edit("course.toml", "id = frozen", 'id = "frozen"')
        expect(page.locator("#fig-room")).to_have_attribute("data-status", "live", **PATIENT)
        expect(report).to_have_count(0)

        page.click(".proof summary")
        top = page.locator(".proof").bounding_box()["y"]
        draft.edit("en/index.md", "The room is", "Many more words. " * 60 + "The room is")
        expect(page.locator("main")).to_contain_text("Many more words.", **PATIENT)
        expect(page.locator(".proof")).to_have_attribute("open", "")
        assert page.locator(".proof").bounding_box()["y"] == pytest.approx(top, abs=2)
        assert reader.figure("room").settled().settings()["slip"] == "0.2"

        draft.edit("figures/room.py", '"agent"', '"<b>red</b>"')
        expect(report).to_contain_text("there is no colour `<b>red</b>`", **PATIENT)
        expect(page.locator("main")).to_contain_text("Many more words.")

        draft.edit("figures/room.py", '"<b>red</b>"', '"agent"')
        draft.write("floors/room.txt", "S...G\n.....\n")
        expect(page.locator("main")).to_contain_text("is 5 cells wide", **PATIENT)
        expect(report).to_contain_text("index.md:3: the claim `is_small` no longer holds")


def test_it_serves_only_the_site_and_only_to_this_machine(draft):
    before = contents(draft.folder)
    with serving(draft) as url:
        assert urlsplit(url).hostname == "127.0.0.1"

        def status(path, **headers):
            connection = HTTPConnection(urlsplit(url).netloc)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

        assert [status("/"), status("/course.toml"), status("/none.html")] == [200, 404, 404]
        assert status("/", Host="elsewhere.test") == 403
    assert contents(draft.folder) == before
