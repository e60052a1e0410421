// The page's handle on Python, which runs in a worker.

import { runScript } from "../dom";
import {
  type Cargo,
  type FromWorker,
  LoadError,
  type Manifest,
  type Orders,
  type SiteFile,
  startingPacks,
  type ToWorker,
  unloadCargo,
} from "./protocol";

export { LoadError, type Manifest };

export interface Options {
  /** The module whose `handle(request: str) -> str` answers calls. */
  entry: string;
  /** The most bytes that Python's heap may grow to. */
  mostMemory?: number;
  onProgress?(loaded: number, total: number): void;
  /** Takes what Python writes to stdout and stderr, line ends included. */
  onOutput?(text: string): void;
}

export interface Python {
  ready: Promise<void>;
  /**
   * Calls run in order and need not wait for `ready`. One rejects with a `LoadError` if the runtime
   * or a module it needs failed, or with an `Error` that holds Python's traceback.
   */
  call(request: string): Promise<string>;
  /** Lets the entry module do its `chores` whenever it has nothing to answer. */
  allowChores(): void;
  /** Ends the worker, whatever it is doing. Unanswered calls reject with an `AbortError`. */
  stop(): void;
}

/** A script gives no sign of life until it is all here, so it gets longer. */
const BLIND_PATIENCE = 3;
const FETCH_AHEAD_AFTER_MS = 50;

export function startPython(manifest: Manifest, options: Options): Python {
  return new Connection(manifest, options);
}

class Connection implements Python {
  private readonly started = deferred<void>();
  readonly ready = this.started.promise;
  private readonly calls: { request: string; answer: Deferred<string> }[] = [];
  private worker?: Worker;
  private watchdog?: ReturnType<typeof setTimeout>;
  private readonly fetchedAhead = deferred<void>();
  private loaded = 0;
  private ended?: Error;

  constructor(
    private readonly manifest: Manifest,
    private readonly options: Options,
  ) {
    this.ready.catch(() => {}); // A caller may rely on `call` alone.
    this.launch().catch(this.crash);
  }

  call = (request: string): Promise<string> => {
    if (this.ended) return Promise.reject(this.ended);
    const answer = deferred<string>();
    this.calls.push({ request, answer });
    this.send({ type: "call", request });
    return answer.promise;
  };

  allowChores = (): void => {
    this.fetchedAhead.promise.then(() => this.send({ type: "chores" }));
  };

  stop = (): void => this.end(new DOMException("Python was stopped", "AbortError"));

  private async launch(): Promise<void> {
    const { offline, worker } = this.manifest;
    if (!("Worker" in globalThis && "WebAssembly" in globalThis))
      throw new LoadError("unsupported");
    if (location.protocol === "file:" && !offline) throw new LoadError("file");
    if (offline || self.origin === "null") await this.launchFromCarriers();
    else this.spawn(worker.address, () => this.launchFromText().catch(this.crash));
  }

  /** From file:// or a sandboxed frame, a page may load the site's scripts and nothing else. */
  private async launchFromCarriers(): Promise<void> {
    const { workerCarrier, offline } = this.manifest;
    const scripts = [workerCarrier, offline ?? []].flat().map((carrier) => ({ carrier, size: 0 }));
    const cargo: Cargo = {};
    for (const { carrier, size } of [...scripts, ...startingPacks(this.manifest)]) {
      this.watch(carrier, true);
      Object.assign(cargo, await loadCarrier(carrier));
      if (this.ended) return;
      this.progress(this.loaded + size);
    }
    const { worker, ...packed } = cargo;
    this.spawn(scriptUrl([`self.pythonCargo=${JSON.stringify(packed)};`, worker]));
  }

  /** A worker refused our scripts. If they are whole, their MIME type was at fault. */
  private async launchFromText(): Promise<void> {
    this.worker?.terminate();
    this.worker = undefined;
    const scripts = [];
    for (const script of [this.manifest.worker, this.manifest.glue]) {
      this.watch(script.address, true);
      scripts.unshift(await fetchWhole(script));
    }
    this.spawn(scriptUrl(scripts));
  }

  private spawn(url: string, onRefused?: () => void): void {
    if (this.ended) return;
    const { manifest } = this;
    const { entry, mostMemory } = this.options;
    const orders: Orders = { manifest, base: document.baseURI, entry, mostMemory };
    this.watch(manifest.worker.address, true);
    this.worker = new Worker(url, { name: JSON.stringify(orders) });
    this.worker.onerror = (event) => {
      event.preventDefault();
      if (onRefused) onRefused();
      else this.end(new LoadError("crashed", manifest.worker.address, event.message));
    };
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.type === "ready") onRefused = undefined;
      if (onRefused && data.type === "failure" && data.file === manifest.glue.address) onRefused();
      else if (!this.ended) this.receive(data);
    };
    for (const { request } of this.calls) this.send({ type: "call", request });
  }

  private receive(message: FromWorker): void {
    switch (message.type) {
      case "progress":
        this.progress(message.loaded);
        break;
      case "waiting":
        this.watch(message.file, message.blind);
        break;
      case "ready":
        this.started.resolve();
        setTimeout(() => this.fetchAhead(), FETCH_AHEAD_AFTER_MS);
        break;
      case "output":
        this.options.onOutput?.(message.text);
        break;
      case "answer":
        this.calls.shift()?.answer.resolve(message.text);
        break;
      case "exception":
        this.calls.shift()?.answer.reject(new Error(message.traceback));
        break;
      case "failure": {
        const error = new LoadError(message.kind, message.file, message.detail);
        if (message.fatal) this.end(error);
        else this.calls.shift()?.answer.reject(error);
      }
    }
  }

  /** Gets the modules that buttons will need, once the first frames have had the link. */
  private async fetchAhead(): Promise<void> {
    await Promise.allSettled(this.calls.map((call) => call.answer.promise));
    if (this.ended) return;
    // On failure, the import that needs the file tries again and reports it.
    const parts = await Promise.all(this.manifest.later.map(loadCarrier)).catch(() => undefined);
    if (!parts) return;
    this.send({ type: "cargo", cargo: Object.assign({}, ...parts) });
    this.fetchedAhead.resolve();
  }

  /** Never goes backwards, even when a worker starts over. */
  private progress(loaded: number): void {
    if (loaded <= this.loaded) return;
    this.loaded = loaded;
    const total = startingPacks(this.manifest).reduce((sum, pack) => sum + pack.size, 0);
    this.options.onProgress?.(loaded, total);
  }

  /** Gives up on `file` unless this is called again in time. */
  private watch(file: string | undefined, blind = false): void {
    clearTimeout(this.watchdog);
    if (file === undefined) return;
    const patience = this.manifest.patience * (blind ? BLIND_PATIENCE : 1);
    this.watchdog = setTimeout(() => this.end(new LoadError("stalled", file)), patience);
  }

  private send(message: ToWorker): void {
    this.worker?.postMessage(message);
  }

  private crash = (error: unknown): void =>
    this.end(error instanceof LoadError ? error : new LoadError("crashed", "", String(error)));

  private end(error: Error): void {
    this.ended ??= error;
    clearTimeout(this.watchdog);
    this.worker?.terminate();
    this.started.reject(error);
    for (const { answer } of this.calls.splice(0)) answer.reject(error);
  }
}

async function loadCarrier(address: string): Promise<Cargo> {
  if (!(await runScript(address))) throw new LoadError("missing", address);
  const cargo = unloadCargo();
  if (!Object.keys(cargo).length) throw new LoadError("damaged", address);
  return cargo;
}

async function fetchWhole({ address, size }: SiteFile): Promise<Blob> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new LoadError("missing", address);
  const content = await response.blob().catch(() => undefined);
  if (content?.size !== size) throw new LoadError("damaged", address);
  return content;
}

function scriptUrl(parts: BlobPart[]): string {
  return URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
}

interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: Error): void;
}

function deferred<T>(): Deferred<T> {
  const result = {} as Deferred<T>;
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}
