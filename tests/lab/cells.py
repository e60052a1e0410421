"""Drives an exercise or the scratch cell as a reader does."""

from tests.reader import LOAD_MS, FigureOnPage

STRICT = {"Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"}
WHEN_IDLE = """(desk, patience) => new Promise((resolve, reject) => {
  const { dataset } = desk;
  const look = () => dataset.run === "idle" && resolve([dataset.outcome, dataset.finding]);
  new MutationObserver(look).observe(desk, { attributeFilter: ["data-run"] });
  setTimeout(() => reject(new Error("the run never ends")), patience);
  look();
})"""


class Cell:
    def __init__(self, reader, name, kind="exercise"):
        self.reader, self.page, self.name = reader, reader.page, name
        self.element = reader.page.locator(f"#{kind}-{name}")
        self.desk = self.element.locator("[data-cell]")
        self.editor = self.desk.locator(".cm-content")

    @property
    def code(self):
        return "\n".join(self.editor.locator(".cm-line").all_text_contents())

    @property
    def solution(self):
        return self.element.locator(".answer code-editor > pre").text_content()

    @property
    def verdict(self):
        return self.desk.locator("[data-verdict]").inner_text()

    def write(self, code):
        self.editor.press("Control+a")
        self.page.keyboard.insert_text(code)
        return self

    def start(self, code=None):
        if code:
            self.write(code)
        else:
            self.editor.focus()
        self.page.keyboard.press("Control+Enter")
        return self

    def run(self, code=None):
        """The outcome, and the name of what was found wrong."""
        return self.start(code).result()

    def result(self):
        return tuple(self.desk.evaluate(WHEN_IDLE, LOAD_MS))

    def press(self, action):
        self.desk.locator(f"[data-do={action}]").click()
        return self

    def box(self, name):
        return self.desk.locator(f"[data-box={name}]").text_content()

    def picture(self):
        """The canvases, with the checks that a figure has."""
        picture = FigureOnPage(self.reader, self.name)
        picture.element = self.desk
        return picture
