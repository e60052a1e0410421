// Shows ticks and quiz answers from the store, and records the answers that the reader gives.
import { all, nearest, one } from "../dom";
import { announce, copyOf } from "../page/messages";
import { progress } from "./store";

export function showAchievements(): void {
  for (const quiz of all("[data-quiz]")) listenTo(quiz);
  progress.addEventListener("change", () => show(true));
  show(false);
}

function listenTo(quiz: HTMLElement): void {
  const name = quiz.dataset.quiz ?? "";
  quiz.addEventListener("click", (event) => {
    const option = nearest(event, ".option");
    if (option && !nearest(event, "input, label, .why")) one("input", option).click();
  });
  quiz.addEventListener("change", (event) => {
    const option = nearest(event, ".option") as HTMLElement;
    progress.add({
      answers: { [name]: Number(one<HTMLInputElement>("input", option).value) },
      done: option.matches(".right") ? [`quiz.${name}`] : [],
    });
    announce(copyOf(one(".why", option)));
  });
}

function show(explainNews: boolean): void {
  const { done, answers } = progress.current;
  const items = all("[data-task], [data-quiz]");
  for (const item of items) {
    const { task, quiz } = item.dataset;
    const isDone = done.includes(task ?? `quiz.${quiz}`);
    if (isDone && explainNews && !("done" in item.dataset)) {
      item.querySelector("details.answer")?.setAttribute("open", "");
    }
    item.toggleAttribute("data-done", isDone);
    if (!quiz) continue;
    all<HTMLInputElement>("input", item).forEach((input, index) => {
      input.checked = index === answers[quiz];
    });
  }
  const count = items.filter((item) => "done" in item.dataset).length;
  for (const tally of all("[data-tally]")) tally.textContent = `${count}/${items.length}`;
  one(".dial").style.setProperty("--filled", String(count / (items.length || 1)));
}
