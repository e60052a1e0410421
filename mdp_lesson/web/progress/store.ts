// Keeps progress in localStorage. What cannot be stored is still kept for the visit.
import { ifAllowed } from "../dom";
import { settings } from "../settings";
import { blank, merge, type Progress, parse, Unreadable } from "./format";

const KEY = `mdp-lesson:progress:${settings.course}`;

/** Fires `change` after every change, made in this tab or in another. */
class Store extends EventTarget {
  current = blank();
  health: "fine" | "blocked" | "unreadable" = "fine";
  private unsaved: Progress = blank();

  constructor() {
    super();
    this.refresh();
    addEventListener("storage", ({ key }) => (key === KEY || key === null) && this.refresh());
    addEventListener("pageshow", ({ persisted }) => persisted && this.refresh());
  }

  /** Tick these names, and say whether any of them is new. */
  achieve(names: string[]): boolean {
    const isNews = names.some((name) => !this.current.done.includes(name));
    if (isNews) this.add({ done: names });
    return isNews;
  }

  /** Add to what is stored now, which another tab may just have changed. */
  add(change: Partial<Progress>): void {
    this.unsaved = merge(this.unsaved, change);
    this.attempt(() => {
      localStorage.setItem(KEY, JSON.stringify(this.read()));
      this.unsaved = blank();
    });
  }

  clear(): void {
    this.current = this.unsaved = blank();
    this.attempt(() => localStorage.removeItem(KEY));
  }

  /** The stored text as it is, readable or not. */
  raw(): string {
    return ifAllowed(() => localStorage.getItem(KEY)) ?? "";
  }

  private refresh(): void {
    const isAllSaved = JSON.stringify(this.unsaved) === JSON.stringify(blank());
    if (isAllSaved) this.attempt(() => this.read());
    else this.add({});
  }

  /** Throws before anything is written if the stored text cannot be read. */
  private read(): Progress {
    const stored = localStorage.getItem(KEY);
    this.current = merge(stored === null ? blank() : parse(stored), this.unsaved);
    return this.current;
  }

  private attempt(useStorage: () => void): void {
    try {
      useStorage();
      this.health = "fine";
    } catch (error) {
      this.health = error instanceof Unreadable ? "unreadable" : "blocked";
      this.current = merge(this.current, this.unsaved);
    }
    this.dispatchEvent(new Event("change"));
  }
}

export const progress = new Store();
