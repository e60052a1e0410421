// Runs in the page for benchmarks/page.py.
const seen = { longTasks: [], shifts: [], frames: 0 };
const watch = (type, note) =>
  new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type });
watch("longtask", ({ startTime, duration }) => seen.longTasks.push([startTime, duration]));
watch("layout-shift", ({ startTime, value }) => seen.shifts.push([startTime, value]));

const nextFrame = requestAnimationFrame;
window.requestAnimationFrame = (callback) => {
  seen.frames++;
  return nextFrame(callback);
};

/** Milliseconds from `act` until the figure is live again, drawn and laid out. */
function timed(figure, act) {
  return new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (figure.dataset.status === "busy") return;
      observer.disconnect();
      figure.getBoundingClientRect();
      resolve(performance.now() - start);
    });
    observer.observe(figure, { attributeFilter: ["data-status"] });
    act();
  });
}

/** One act on the control, button or target called `name`, varying with `turn`. */
function use(figure, name, turn) {
  const elements = figure.querySelectorAll(`form [name="${name}"], [data-target="${name}"]`);
  const element = elements[(turn + 1) % elements.length];
  if (element.dataset.target) {
    const key = ["ArrowRight", "ArrowUp", "Enter", "ArrowLeft", "ArrowDown"][turn % 5];
    element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  } else if (element.type === "radio") {
    element.checked = true;
    element.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (element.type === "button") {
    element.click();
  } else {
    const steps = Math.round((element.max - element.min) / element.step);
    const along = Math.round(((turn * 0.618034) % 1) * steps);
    if (steps) element.value = (Number(element.min) + along * element.step).toFixed(2);
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

async function exercise(figure, name, turns, paced) {
  const times = [];
  for (let turn = 0; turn < turns; turn++) {
    if (paced) await new Promise((resolve) => nextFrame(() => setTimeout(resolve)));
    times.push(await timed(figure, () => use(figure, name, turn)));
  }
  return times;
}

window.benchmark = { seen, exercise };
