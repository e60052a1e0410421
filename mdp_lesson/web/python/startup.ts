// Puts a running Python together from the site's files, working on each while the next downloads.

import type { Downloads } from "./downloads";
import { type CreateModule, type Emscripten, linkExtension, linkInterpreter } from "./emscripten";
import { LoadError, type Manifest, type Pack } from "./protocol";
import { restore } from "./snapshot";
import type { Bytes } from "./zstandard";

declare const createPyodideModule: CreateModule | undefined;

/** The other files set out when this few bytes of the interpreter are left, so the link never idles. */
const LEAD_BYTES = 400_000;

/** Python with numpy imported, and the packs of modules that are still to be installed in it. */
export async function assemble(
  manifest: Manifest,
  downloads: Downloads,
  print: (line: string) => void,
): Promise<[python: Emscripten, ...packs: Bytes[]]> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const download = (pack: Pack) => released.then(() => downloads.content(pack));

  async function interpreter(): Promise<Emscripten> {
    const wasm = downloads.content(manifest.wasm, (left) => left < LEAD_BYTES && release());
    const { address } = manifest.glue;
    if (typeof createPyodideModule === "undefined") downloads.run(address);
    if (typeof createPyodideModule === "undefined") throw new LoadError("damaged", address);
    return linkInterpreter(createPyodideModule, wasm.then(compile), print);
  }

  async function withExtensions(): Promise<Emscripten> {
    const extensions = manifest.extensions.map((pack) => download(pack).then(compile));
    const [python, ...modules] = await Promise.all([interpreter(), ...extensions]);
    for (const [index, { path }] of manifest.extensions.entries()) {
      linkExtension(python, path, modules[index]);
    }
    return python;
  }

  const [python, snapshot, ...packs] = await Promise.all([
    withExtensions(),
    download(manifest.snapshot),
    ...manifest.packs.map(download),
  ]);
  restore(python, snapshot);
  return [python, ...packs];
}

function compile(wasm: Bytes): Promise<WebAssembly.Module> {
  return WebAssembly.compile(wasm);
}
