// Going from a task to its figure takes the task's words along, with a way back.
import { all, nearest, one } from "../dom";
import { progress } from "./store";

export function takeTasksAlong(): void {
  const carried = new Map<HTMLElement, HTMLElement>();
  const showTicks = () => {
    for (const [errand, task] of carried) {
      errand.toggleAttribute("data-done", progress.current.done.includes(task.dataset.task ?? ""));
    }
  };
  for (const task of all(".task")) {
    const figure = one<HTMLAnchorElement>(".take-along", task).hash;
    task.addEventListener("click", (event) => {
      if (!nearest(event, `a[href$="${figure}"]`)) return;
      const errand = one(`${figure} .errand`);
      const words = all(":scope > .pair", task).map((block) => block.cloneNode(true));
      one("[data-prompt]", errand).replaceChildren(...words);
      // A bare fragment: a whole address would go stale as controls change, and reload the page.
      one(":scope > a", errand).setAttribute("href", `#${task.id}`);
      errand.hidden = false;
      carried.set(errand, task);
      showTicks();
    });
  }
  progress.addEventListener("change", showTicks);
}
