// The worker's way to the site's files: checked, counted, and indifferent to their MIME types.

import {
  type Cargo,
  cargoName,
  type FromWorker,
  LoadError,
  type Pack,
  unloadCargo,
} from "./protocol";
import { type Bytes, fromBase64, unpack } from "./zstandard";

declare function importScripts(url: string): void;

const REPORT_EVERY_MS = 100;

export class Downloads {
  /** The files under way, oldest first. */
  private readonly pending = new Set<Pack>();
  private loaded = 0;
  private reportedAt = 0;

  constructor(
    private readonly base: string,
    readonly cargo: Cargo,
    private readonly post: (message: FromWorker) => void,
  ) {}

  /** The unpacked content of `pack`. `onBytes` is told how many are still to come. */
  async content(pack: Pack, onBytes = (_left: number) => {}): Promise<Bytes> {
    const isCarried = cargoName(pack.carrier) in this.cargo;
    if (!isCarried) return unpack(await this.fetch(pack, onBytes), pack.address);
    onBytes(0);
    return this.carried(pack.carrier);
  }

  /** The unpacked content of a carrier script. It blocks, since an `import` may be waiting. */
  carried(carrier: string): Bytes {
    const name = cargoName(carrier);
    let base64: string | undefined = this.cargo[name];
    if (!base64 && self.origin === "null") {
      this.run(carrier);
      base64 = unloadCargo()[name];
    } else if (!base64) {
      base64 = this.blindly(carrier, readText).match(/="([^"]+)";\s*$/)?.[1];
    }
    if (!base64) throw new LoadError("damaged", carrier);
    delete this.cargo[name];
    return unpack(fromBase64(base64), carrier);
  }

  /** Runs a script, blocking until it is here. */
  run(address: string): void {
    this.blindly(address, (url) => importScripts(url));
  }

  private async fetch(pack: Pack, onBytes: (left: number) => void): Promise<Bytes> {
    this.pending.add(pack);
    this.reportWait();
    const response = await fetch(new URL(pack.address, this.base)).catch(() => undefined);
    if (!response?.ok || !response.body) throw new LoadError("missing", pack.address);
    const reader = response.body.getReader();
    const packed = new Uint8Array(pack.size);
    let received = 0;
    try {
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        packed.set(part.value, received);
        received += part.value.length;
        this.loaded += part.value.length;
        onBytes(pack.size - received);
        if (performance.now() - this.reportedAt > REPORT_EVERY_MS) this.report();
      }
    } catch (error) {
      throw new LoadError("damaged", pack.address, String(error));
    }
    this.pending.delete(pack);
    this.report();
    return packed;
  }

  private blindly<T>(address: string, load: (url: string) => T): T {
    this.post({ type: "waiting", file: address, blind: true });
    try {
      return load(new URL(address, this.base).href);
    } catch (error) {
      throw new LoadError(error instanceof SyntaxError ? "damaged" : "missing", address);
    } finally {
      this.reportWait();
    }
  }

  private report(): void {
    this.reportedAt = performance.now();
    this.post({ type: "progress", loaded: this.loaded });
    this.reportWait();
  }

  private reportWait(): void {
    const [oldest] = this.pending;
    this.post({ type: "waiting", file: oldest?.address, blind: false });
  }
}

function readText(url: string): string {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(request.statusText);
  return request.responseText;
}
