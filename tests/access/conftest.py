"""Each module opens each page once, as its `DEVICE` says, and shares it among its tests."""

from functools import cache
from pathlib import Path

import pytest

from tests.catalogue import PAGE_OF, PAGES

PROBES = Path(__file__).with_name("probes.js").read_text("utf-8")


@pytest.fixture(scope="module")
def open_page(request, long_visit):
    device = getattr(request.module, "DEVICE", {})
    load = cache(lambda page: long_visit(f"{page}.html?lang=en", init=PROBES, **device))

    def open_page(page, language="en"):
        reader = load(page)
        reader.page.set_viewport_size({"width": 1280, "height": 900} | _size(device))
        return reader.show_language(language)

    return open_page


@pytest.fixture
def language():
    return "en"


@pytest.fixture(params=PAGES)
def reader(request, open_page, language):
    """Each page in turn. A test may give `language` other values."""
    return open_page(request.param, language)


@pytest.fixture
def open_figure(open_page):
    return lambda name: open_page(PAGE_OF[name]).figure(name).put("reset")


def _size(device):
    return {side: device[side] for side in ("width", "height") if side in device}
