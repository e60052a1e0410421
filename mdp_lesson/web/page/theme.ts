import { ifAllowed, onPress } from "../dom";

const STORED = "mdp-lesson:theme";
const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
let chosen = ifAllowed(() => localStorage.getItem(STORED));

/** Follow the system until the reader chooses otherwise. */
export function chooseTheme(): void {
  apply();
  system.addEventListener("change", apply);
  matchMedia("(forced-colors: active)").addEventListener("change", apply);
}

export function offerThemes(): void {
  onPress("theme", document, () => {
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    chosen = theme;
    ifAllowed(() => localStorage.setItem(STORED, theme));
    apply();
  });
}

function apply(): void {
  root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("restyle"));
}
