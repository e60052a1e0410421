import { ifAllowed, onPress } from "../dom";
import { reflow } from "./reflow";

const STORED = "mdp-lesson:theme";
const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
const forced = matchMedia("(forced-colors: active)");
let chosen = ifAllowed(() => localStorage.getItem(STORED));

/** Follow the system until the reader chooses otherwise. */
export function chooseTheme(): void {
  apply();
  system.addEventListener("change", apply);
  forced.addEventListener("change", apply);
}

export function offerThemes(): void {
  onPress("theme", document, () => {
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    chosen = theme;
    ifAllowed(() => localStorage.setItem(STORED, theme));
    reflow(apply);
  });
}

function apply(): void {
  // A forced palette sets the background, and the figures' hues must suit it.
  const wish = forced.matches ? null : chosen;
  root.dataset.theme = wish ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("restyle"));
}
