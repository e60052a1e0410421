// Unpacks the site's packs. Browsers offer only gzip, which would make them a quarter larger.

// @ts-expect-error: read as text, because the package's own loader fetches its WebAssembly from a
// data: URL, which a strict policy forbids, and then holds on to its memory for good.
import library from "zstddec" with { type: "text" };
import { LoadError } from "./protocol";

export type Bytes = Uint8Array<ArrayBuffer>;

type Decoder = {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  ZSTD_findDecompressedSize(source: number, size: number): bigint;
  ZSTD_decompress(target: number, room: number, source: number, size: number): number;
};

const WASM_IN_BASE64 = /AGFzbQ[^"]+/;
let compiled: WebAssembly.Module | undefined;

/** `address` is the file to blame if `packed` fails its checksum. */
export function unpack(packed: Bytes, address: string): Bytes {
  compiled ??= new WebAssembly.Module(fromBase64(library.match(WASM_IN_BASE64)[0]));
  const env = { emscripten_notify_memory_growth() {} };
  const zstd = new WebAssembly.Instance(compiled, { env }).exports as Decoder;
  const source = zstd.malloc(packed.length);
  new Uint8Array(zstd.memory.buffer).set(packed, source);
  const size = Number(zstd.ZSTD_findDecompressedSize(source, packed.length));
  const target = size > 0 && zstd.malloc(size);
  if (!target || zstd.ZSTD_decompress(target, size, source, packed.length) !== size) {
    throw new LoadError("damaged", address);
  }
  return new Uint8Array(zstd.memory.buffer, target, size);
}

export function fromBase64(base64: string): Bytes {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
