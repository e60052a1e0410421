// The worker's way to the site's files: checked, counted, and indifferent to their MIME types.

import {
  type Cargo,
  cargoName,
  type FromWorker,
  LoadError,
  type Pack,
  unloadCargo,
} from "./protocol";

declare function importScripts(url: string): void;

type Bytes = Uint8Array<ArrayBuffer>;

const GZIP_FIRST_BYTE = 0x1f;
const REPORT_EVERY_MS = 100;

export class Downloads {
  /** The files under way, oldest first. */
  private readonly pending = new Set<{ address: string }>();
  private loaded = 0;
  private reportedAt = 0;

  constructor(
    private readonly base: string,
    readonly cargo: Cargo,
    private readonly post: (message: FromWorker) => void,
  ) {}

  /** A `.wasm` file, if the host both compresses it and gives it the right type. */
  async wellServedWasm(address: string): Promise<Response | undefined> {
    const wait = { address };
    this.pending.add(wait);
    this.report();
    const response = await fetch(new URL(address, this.base)).catch(() => undefined);
    this.pending.delete(wait);
    const isWasm = response?.ok && response.headers.get("Content-Type") === "application/wasm";
    if (isWasm && response.headers.has("Content-Encoding")) return response;
    response?.body?.cancel();
  }

  /** Hands the unpacked content of `pack` to `take` as it arrives, with the share now in. */
  async stream(
    pack: Pack,
    take: (chunk: Bytes, share: number) => void,
    opened?: Response,
  ): Promise<void> {
    this.pending.add(pack);
    this.report();
    const body = opened?.body ?? (await this.open(pack));
    let received = 0;
    try {
      const reader = (await gunzipped(body)).getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        received += part.value.length;
        if (received > pack.unpacked) break;
        take(part.value, received / pack.unpacked);
        this.loaded += (part.value.length * pack.size) / pack.unpacked;
        if (performance.now() - this.reportedAt > REPORT_EVERY_MS) this.report();
      }
    } catch (error) {
      throw new LoadError("damaged", pack.address, String(error));
    }
    if (received !== pack.unpacked) throw new LoadError("damaged", pack.address);
    this.pending.delete(pack);
    this.report();
  }

  async bytes(pack: Pack): Promise<Bytes> {
    const content = new Uint8Array(pack.unpacked);
    let filled = 0;
    await this.stream(pack, (chunk) => {
      content.set(chunk, filled);
      filled += chunk.length;
    });
    return content;
  }

  /** Runs a script, blocking until it is here. */
  run(address: string): void {
    this.blindly(address, (url) => importScripts(url));
  }

  /** The gzipped bytes that a carrier script holds. It blocks, since an `import` is waiting. */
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
    return fromBase64(base64);
  }

  private async open(pack: Pack): Promise<ReadableStream<Bytes>> {
    if (cargoName(pack.carrier) in this.cargo) {
      // Not `Blob.stream`, which WebKit refuses to a worker started from file://.
      return new ReadableStream({
        start: (stream) => {
          stream.enqueue(this.carried(pack.carrier));
          stream.close();
        },
      });
    }
    const response = await fetch(new URL(pack.address, this.base)).catch(() => undefined);
    if (!response?.ok || !response.body) throw new LoadError("missing", pack.address);
    return response.body;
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
    this.post({ type: "progress", loaded: Math.round(this.loaded) });
    this.reportWait();
  }

  private reportWait(): void {
    const [oldest] = this.pending;
    this.post({ type: "waiting", file: oldest?.address, blind: false });
  }
}

/** If the host labelled the file `Content-Encoding: gzip`, the browser has unpacked it already. */
async function gunzipped(body: ReadableStream<Bytes>): Promise<ReadableStream<Bytes>> {
  const reader = body.getReader();
  const first = (await reader.read()).value ?? new Uint8Array();
  const whole = new ReadableStream<Bytes>({
    start: (stream) => stream.enqueue(first),
    async pull(stream) {
      const { value } = await reader.read();
      if (value) stream.enqueue(value);
      else stream.close();
    },
  });
  return first[0] === GZIP_FIRST_BYTE ? whole.pipeThrough(new DecompressionStream("gzip")) : whole;
}

function readText(url: string): string {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(request.statusText);
  return request.responseText;
}

function fromBase64(base64: string): Bytes {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
