"""Works a page with key presses and nothing else."""

from tests.reader import ARROW_KEYS

MOST_STOPS = 600
WAY_TO = """selector => {
  const [goal, here] = [document.querySelector(selector), document.activeElement];
  if (here.matches(selector)) return [];
  const precedes = (a, b) => !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
  const isAhead = precedes(here, goal), [first, last] = isAhead ? [here, goal] : [goal, here];
  // Each link or button on the way takes a press, so there is no need to look in between.
  const between = probes.shown("#book :is(a, button, summary)")
    .filter(stop => precedes(first, stop) && precedes(stop, last));
  return Array(between.length + 1).fill(isAhead ? "Tab" : "Shift+Tab");
}"""


class Keyboard:
    def __init__(self, reader):
        self.page, self.press = reader.page, reader.page.keyboard.press

    def reach(self, selector):
        """Tab forwards or back until the focus is on `selector`."""
        for _ in range(MOST_STOPS):
            if not (keys := self.page.evaluate(WAY_TO, selector)):
                return self
            for key in keys:
                self.press(key)
        raise AssertionError(f"Tab does not lead to {selector}")

    def choose(self, radios, wanted):
        """Go round a group of radio buttons until the one matching `wanted` is checked."""
        self.reach(radios).press("Space")
        for _ in range(self.page.evaluate("s => probes.everything(s).length", radios)):
            if self.page.evaluate("s => document.activeElement.matches(s)", wanted):
                return
            self.press("ArrowDown")
        raise AssertionError(f"the arrow keys do not lead to {wanted}")

    def follow(self, name, steps):
        """Carry out a task's script of steps on the figure called `name`."""
        for step in steps:
            if isinstance(step, str):
                self.reach(f"#fig-{name} form [name={step}]").press("Enter")
            elif isinstance(step, dict):
                for control, value in step.items():
                    self._set(f"#fig-{name} form [name={control}]", value)
            else:
                target, gesture = step
                assert gesture.phase in ("arrow", "enter")
                key = ARROW_KEYS.get((gesture.dx, gesture.dy), "Enter")
                self.reach(f"#fig-{name} [data-target={target}]").press(key)
            self.page.evaluate("probes.settled()")

    def _set(self, control, value):
        self.reach(control)
        read = "['type', 'value', 'step'].map(name => document.activeElement[name])"
        kind, now, step = self.page.evaluate(read)
        if kind == "radio":
            self.choose(control, f'[value="{value}"]')
        elif kind == "range":
            count = round((value - float(now)) / float(step))
            for _ in range(abs(count)):
                self.press("ArrowRight" if count > 0 else "ArrowLeft")
        else:
            self.press("ControlOrMeta+a")
            self.page.keyboard.type(str(value).replace("/", "\n"))
            self.press("Tab")
