// What the builder, the page and the worker say to each other.

export interface SiteFile {
  address: string;
  size: number;
}

/** A compressed file, and a script that carries the same bytes to where `fetch` is not allowed. */
export interface Pack extends SiteFile {
  carrier: string;
}

/** Written by `mdp_lesson.runtime.pack_runtime`. Addresses are relative to the page. */
export interface Manifest {
  worker: SiteFile;
  glue: SiteFile;
  /** A script that carries the text of the two above. */
  workerCarrier: string;
  wasm: Pack;
  /** The extension modules that `import numpy` links, and what that import does to memory. */
  extensions: (Pack & { path: string })[];
  snapshot: Pack;
  /** The other Python modules that the first frames need. */
  packs: Pack[];
  /** The scripts that carry the modules that buttons will need. */
  later: string[];
  /** In an offline site, the one script that carries every other module. */
  offline: string | null;
  /** Milliseconds without a byte after which a download has stalled. */
  patience: number;
}

/** All that must be downloaded before Python can answer. */
export function startingPacks({ wasm, extensions, snapshot, packs }: Manifest): Pack[] {
  return [wasm, ...extensions, snapshot, ...packs];
}

export type Failure = "missing" | "stalled" | "damaged" | "crashed" | "file" | "unsupported";

/** Why Python is not running, and the address of the file to blame, if there is one. */
export class LoadError extends Error {
  constructor(
    readonly kind: Failure,
    readonly file = "",
    readonly detail = "",
  ) {
    super(`${kind} ${file} ${detail}`.trim());
    this.name = "LoadError";
  }
}

/** What carrier scripts deliver, by `cargoName`. */
export type Cargo = Record<string, string>;

/**
 * What a worker is to run, given to it as its name. A message would not be delivered until the
 * page had finished its first layout.
 */
export interface Orders {
  manifest: Manifest;
  base: string;
  entry: string;
  mostMemory?: number;
}

export type ToWorker =
  { type: "call"; request: string } | { type: "cargo"; cargo: Cargo } | { type: "chores" };

export type FromWorker =
  | { type: "progress"; loaded: number }
  /** The file that the worker now waits for. A `blind` wait cannot report progress. */
  | { type: "waiting"; file: string | undefined; blind: boolean }
  | { type: "ready" }
  | { type: "output"; text: string }
  | { type: "answer"; text: string }
  | { type: "exception"; traceback: string }
  /** Unless `fatal`, only the current call has failed. */
  | { type: "failure"; kind: Failure; file: string; detail: string; fatal: boolean };

/** `assets/py-json.1a2b3c4d5e.js` carries `py-json`. */
export function cargoName(carrier: string): string {
  return carrier.replace(/^.*\/|\.\w+\.js$/g, "");
}

/** Takes what the carrier scripts run so far have left in the global scope. */
export function unloadCargo(): Cargo {
  const cargo = Reflect.get(globalThis, "pythonCargo") ?? {};
  Reflect.deleteProperty(globalThis, "pythonCargo");
  return cargo;
}
