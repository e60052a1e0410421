"""Drives the built site as a reader does: by links, clicks, drags and keys."""

import json
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from urllib.parse import urlsplit

from mdp_kit.scene import WIDTH

LOAD_MS = 60_000
SAVE_DATA = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"
WAITING = "figure[data-status=preview], figure[data-status=busy], .starting, .resting"
# Playwright's own waits look up to half a second apart, which adds minutes over the whole suite.
UNTIL_GONE = """async ([selector, patience]) => {
  const isWaiting = () => document.readyState === "loading" || document.querySelector(selector);
  for (const start = performance.now(); isWaiting() && performance.now() - start < patience; ) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return !isWaiting();
}"""
ARROW_KEYS = {(0, -1): "ArrowUp", (1, 0): "ArrowRight", (0, 1): "ArrowDown", (-1, 0): "ArrowLeft"}
STATUS_AFTERWARDS = """async id => {
  const { dataset } = document.getElementById(id);
  while (dataset.status === "busy") await new Promise(resume => setTimeout(resume));
  return dataset.status;
}"""
PUT = """([figure, step]) => {
  const named = name => [...document.querySelectorAll(`${figure} form [name=${name}]`)];
  if (typeof step === "string") return named(step)[0].click();
  for (const [name, value] of Object.entries(step)) {
    const input = named(name).find(each => each.type !== "radio" || each.value === value);
    if (input.type === "radio") input.checked = true;
    else input.value = value;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
}"""


@contextmanager
def reading(browser, url, *, width=1280, height=900, wait=True, noisy=False, init=None, **options):
    """Open `url` in a fresh profile. Unless `noisy`, anything in the console fails the test.

    Motion is reduced by default, so that a canvas shows the end of its animation at once.
    """
    context = browser.new_context(
        viewport={"width": width, "height": height}, **{"reduced_motion": "reduce", **options}
    )
    own, complaints = urlsplit(url).netloc, []

    def is_foreign(address):
        return address.startswith("http") and urlsplit(address).netloc != own

    def note_foreign(request):
        if is_foreign(request.url):
            complaints.append(f"request to another origin: {request.url}")

    context.on("request", note_foreign)
    context.on("console", lambda message: complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(str(error.error)))
    context.add_init_script(path=Path(__file__).with_name("canvas_text.js"))
    if init:
        context.add_init_script(init)
    reader = Reader(context.new_page())
    try:
        reader.page.goto(url)
        if wait:
            reader.settle()
        yield reader
    finally:
        context.close()
    assert noisy or complaints == []


class Reader:
    def __init__(self, page):
        self.page = page

    def settle(self):
        """Wait until every figure is live, and all of the text is laid out."""
        assert self.page.evaluate(UNTIL_GONE, [WAITING, LOAD_MS]), "the page never settled"
        assert self.page.locator("figure[data-status=failed] .failure").all_inner_texts() == []

    def figure(self, name):
        return FigureOnPage(self, name)

    def figures(self):
        names = "figures => figures.map(figure => figure.dataset.figure)"
        return [self.figure(name) for name in self.page.locator("figure").evaluate_all(names)]

    def choose_language(self, code):
        self.page.click(f"[data-language={code}]")

    def show_language(self, code):
        """The same from wherever the page is scrolled to, and only if it is not on show."""
        button = f"[data-language={code}][aria-pressed=false]"
        self.page.evaluate("button => document.querySelector(button)?.click()", button)
        self.page.wait_for_function("!document.querySelector('.resting')", timeout=LOAD_MS)
        return self

    def swipe(self, x, y, across, down):
        """Move a finger from (x, y), and return how far the page scrolled."""
        before, touch = self.page.evaluate("scrollY"), self.page.context.new_cdp_session(self.page)
        for kind, share in ("touchStart", 0), ("touchMove", 0.4), ("touchMove", 1):
            finger = {"x": x + share * across, "y": y + share * down}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        self.page.wait_for_timeout(200)  # A finger that has come to rest does not fling the page.
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return self.page.evaluate("scrollY") - before

    def forget_progress(self):
        """Clear the stored progress as another tab would."""
        self.page.evaluate("localStorage.clear(), dispatchEvent(new StorageEvent('storage'))")

    def is_done(self, task):
        return self.page.locator(f'[data-task="{task}"]').get_attribute("data-done") is not None


class FigureOnPage:
    def __init__(self, reader, name):
        self.reader, self.page, self.name = reader, reader.page, name
        self.element = reader.page.locator(f"#fig-{name}")

    @property
    def status(self):
        return self.element.get_attribute("data-status")

    def results(self):
        read = "outputs => Object.fromEntries(outputs.map(o => [o.name, o.dataset.value]))"
        values = self.element.locator("output").evaluate_all(read)
        return {name: json.loads(value) for name, value in values.items()}

    def settings(self):
        return self.element.locator("form").evaluate("f => Object.fromEntries(new FormData(f))")

    def control(self, name):
        return self.element.locator(f"form [name={name}]")

    def set(self, **controls):
        for name, value in controls.items():
            control = self.control(name)
            kind = control.first.get_attribute("type")
            if kind == "radio":
                control.and_(self.page.locator(f'[value="{value}"]')).check()
            else:
                control.fill(f"{value:.12g}" if isinstance(value, float) else str(value))
                if kind != "range":
                    control.blur()
        return self.settled()

    def press(self, *buttons):
        for name in buttons:
            self.control(name).click()
            self.settled()
        return self

    def put(self, step):
        """Press a button or set controls from inside the page: quicker than a pointer."""
        self.page.evaluate(PUT, [f"#fig-{self.name}", step])
        assert self.page.evaluate(STATUS_AFTERWARDS, f"fig-{self.name}") == "live"
        return self

    def copy_link(self):
        self.element.locator("[data-do=copy-link]").click()

    def target(self, name):
        return self.element.locator(f"[data-target={name}]")

    def point(self, target, x, y):
        """The window position of a logical point in the panel that holds `target`."""
        surface = self.target(target).locator("..")
        surface.evaluate("surface => surface.scrollIntoView({block: 'start'})")
        box = surface.bounding_box()
        return box["x"] + x * box["width"] / WIDTH, box["y"] + y * box["width"] / WIDTH

    def tap(self, target, x, y):
        self.page.mouse.click(*self.point(target, x, y))
        return self.settled()

    def drag(self, target, x, y):
        """Drag a handle from wherever it is to a logical point."""
        end = self.point(target, x, y)
        self.target(target).hover()
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
        return self.settled()

    def keys(self, target, *keys):
        for key in keys:
            self.target(target).press(key)
        return self.settled()

    def follow(self, steps):
        """Carry out a task's script of steps."""
        for step in steps:
            if isinstance(step, str):
                self.press(step)
            elif isinstance(step, dict):
                self.set(**step)
            elif (gesture := step[1]).phase == "tap":
                self.tap(step[0], gesture.x, gesture.y)
            else:
                self.keys(step[0], ARROW_KEYS.get((gesture.dx, gesture.dy), "Enter"))
        return self

    def settled(self):
        self.reader.settle()
        return self

    def pictures(self):
        """Each canvas's pixels."""
        return self.element.locator("canvas").evaluate_all("all => all.map(c => c.toDataURL())")

    def labels(self):
        """The text now painted on the figure's canvases."""
        return [label["text"] for canvas in self._painted() for label in canvas["labels"]]

    def label_faults(self):
        """Canvas labels that are too small, clipped or overlapping."""
        faults = []
        for canvas in self._painted():
            for a in canvas["labels"]:
                if a["size"] < 10.95:
                    faults.append(f"{a['text']!r} is {a['size']:.1f} px")
                beyond = -a["left"], -a["top"], a["right"] - canvas["w"], a["bottom"] - canvas["h"]
                if max(beyond) > 0.5:
                    faults.append(f"{a['text']!r} is clipped")
            for a, b in combinations(canvas["labels"], 2):
                across = min(a["right"], b["right"]) - max(a["left"], b["left"])
                down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
                if min(across, down) > 0.5:
                    faults.append(f"{a['text']!r} overlaps {b['text']!r}")
        return faults

    def _painted(self):
        # As one string, which crosses from the browser many times faster than nested objects.
        read = """element => JSON.stringify([...element.querySelectorAll("canvas")]
          .map(c => ({w: c.clientWidth, h: c.clientHeight, labels: c.labels ?? []})))"""
        return json.loads(self.element.evaluate(read))
