import { one } from "./dom";
import type { Manifest } from "./python/client";

/** What the build tells the page. */
interface Settings {
  course: string;
  /** The page's title by language, in the course's order of languages. */
  titles: Record<string, string>;
  runtime: Manifest;
}

export const settings: Settings = JSON.parse(one("#settings").textContent ?? "");
