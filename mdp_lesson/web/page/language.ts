import { all, ifAllowed } from "../dom";
import { settings } from "../settings";
import { query, writeAddress } from "./address";
import { reflow } from "./reflow";

const STORED = "mdp-lesson:language";
const root = document.documentElement;
const languages = Object.keys(settings.titles);

/** The languages now on show: one, or all of them. */
export function shownLanguages(): string[] {
  return root.dataset.lang === "both" ? languages : [root.lang];
}

/** The address decides, then an earlier choice, then the browser's own languages. */
export function chooseLanguage(): void {
  const offered = languages.length > 1 ? [...languages, "both"] : languages;
  const browser = navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]);
  const wishes = [query.get("lang"), ifAllowed(() => localStorage.getItem(STORED)), ...browser];
  show(wishes.find((wish) => wish && offered.includes(wish)) ?? languages[0]);
}

export function offerLanguages(): void {
  const buttons = all("[data-language]");
  const markChosen = () => {
    for (const button of buttons) {
      button.setAttribute("aria-pressed", String(button.dataset.language === root.dataset.lang));
    }
  };
  for (const button of buttons) {
    const choice = button.dataset.language ?? "";
    button.addEventListener("click", () => {
      reflow(() => show(choice));
      markChosen();
      ifAllowed(() => localStorage.setItem(STORED, choice));
      query.set("lang", choice);
      writeAddress();
    });
  }
  markChosen();
}

function show(choice: string): void {
  root.dataset.lang = choice;
  root.lang = choice === "both" ? languages[0] : choice;
  document.title = shownLanguages()
    .map((language) => settings.titles[language])
    .join(" | ");
  dispatchEvent(new Event("restyle"));
}
