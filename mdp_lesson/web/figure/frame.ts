// What passes between the page and `mdp_kit`. Python's side is in frame.py and session.py.
import type { Link } from "../page/address";

/** The same words by language, or a string that needs no translation. */
export type Label = string | Record<string, string>;

/** One drawn shape. `marks.py` describes each property. */
export interface Shape {
  mark: "rect" | "circle" | "line" | "text" | "icon";
  x: number;
  y: number;
  w: number;
  h: number;
  r: number;
  xs: number[];
  ys: number[];
  size: number;
  angle: number;
  icon: string;
  text: Label;
  align: CanvasTextAlign;
  closed?: boolean;
  curved?: boolean;
  head?: number;
  bold?: boolean;
  halo?: boolean;
  fill?: string;
  stroke?: string;
  width?: number;
  dash?: number[];
  alpha?: number;
  at?: number;
  until?: number;
}

/** A shape in which any property may instead be a column, with an entry for each copy. */
export type Mark = { [Property in keyof Shape]: Shape[Property] | Shape[Property][] } & {
  fit?: number;
  term?: string;
  focus?: boolean;
  key?: string;
  start?: Partial<Mark>;
  over?: number;
  track?: [time: number, x: number, y: number][];
};

export interface Target {
  name: string;
  label: Label;
  box: [x: number, y: number, w: number, h: number];
  mode: "tap" | "drag" | "paint";
}

export interface Picture {
  width: number;
  height: number;
  marks: Mark[];
  targets: Target[];
}

export type Icons = Record<string, [path: string, colour: string, strokeWidth: number][]>;

export interface Frame {
  panels: Picture[];
  icons: Icons;
  slots: Record<string, string>;
  results: Record<string, string>;
  controls: Record<string, string>;
  link: Link;
  disabled: string[];
  rejected: string[];
  solved: string[];
}

export interface Gesture {
  phase: "tap" | "down" | "move" | "up" | "arrow" | "enter";
  x?: number;
  y?: number;
  dx?: number;
  dy?: number;
}

/** An act is `settled` when the reader has let go: only then is it judged and announced. */
export type FigureEvent = { settled: boolean; name?: string; replaceable?: boolean } & (
  | { kind: "link"; values: Link }
  | { kind: "set"; value: string }
  | { kind: "press" }
  | { kind: "gesture"; gesture: Gesture }
);
