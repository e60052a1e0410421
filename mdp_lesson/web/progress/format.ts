// The stored and exported form of a reader's progress. docs/pages.md describes it.
import { settings } from "../settings";

const FORMAT = 1;

export interface Progress {
  format: number;
  course: string;
  /** The names of the tasks, puzzles and exercises that are done. */
  done: string[];
  /** By quiz, the index of the option chosen last. */
  answers: Record<string, number>;
  /** By editor, what the reader typed. */
  code: Record<string, string>;
}

/** Its message names the sentence to show. */
export class Unreadable extends Error {
  constructor(reason: "not-progress" | "newer") {
    super(reason);
  }
}

export function blank(): Progress {
  return { format: FORMAT, course: settings.course, done: [], answers: {}, code: {} };
}

export function parse(text: string): Progress {
  let data: Partial<Progress> | null;
  try {
    data = JSON.parse(text);
  } catch {
    throw new Unreadable("not-progress");
  }
  if (typeof data?.format === "number" && data.format > FORMAT) throw new Unreadable("newer");
  const isWhole =
    data?.format === FORMAT &&
    data.course === settings.course &&
    Array.isArray(data.done) &&
    data.done.every((name) => typeof name === "string") &&
    isTableOf("number", data.answers) &&
    isTableOf("string", data.code);
  if (!isWhole) throw new Unreadable("not-progress");
  return data as Progress;
}

/** Everything in either. Where they disagree, `preferred` wins. */
export function merge(other: Progress, preferred: Partial<Progress>): Progress {
  return {
    ...other,
    done: [...new Set([...other.done, ...(preferred.done ?? [])])],
    answers: { ...other.answers, ...preferred.answers },
    code: { ...other.code, ...preferred.code },
  };
}

function isTableOf(type: string, table: unknown): boolean {
  if (typeof table !== "object" || table === null || Array.isArray(table)) return false;
  return Object.values(table).every((entry) => typeof entry === type);
}
