// Compiles the interpreter while it downloads.

import type { Downloads } from "./downloads";
import { LoadError, type Manifest, type Pack } from "./protocol";

const NEARLY_IN = 0.85;

/** A module, or the browser's reason for refusing to compile it. */
type Outcome = WebAssembly.Module | string;

export async function compileInterpreter(
  { wasm, plainWasm }: Manifest,
  downloads: Downloads,
  onNearlyIn: () => void,
): Promise<WebAssembly.Module> {
  const onShare = (share: number) => share > NEARLY_IN && onNearlyIn();

  async function fromResponse(file: Pack, response: Response): Promise<Outcome> {
    const copy = response.clone();
    const outcome = WebAssembly.compileStreaming(response).catch(String);
    await downloads.stream(file, (_, share) => onShare(share), copy);
    return outcome;
  }

  async function fromPack(): Promise<Outcome> {
    const { readable, writable } = new TransformStream();
    const response = new Response(readable, { headers: { "Content-Type": "application/wasm" } });
    const outcome = WebAssembly.compileStreaming(response).catch(String);
    const writer = writable.getWriter();
    const ignore = () => {}; // A write fails only if the compiler has given up, and said why.
    await downloads.stream(wasm, (chunk, share) => {
      writer.write(chunk).catch(ignore);
      onShare(share);
    });
    writer.close().catch(ignore);
    return outcome;
  }

  // A browser keeps its machine code for the next visit only if it compiled the host's own
  // response. That is worth having wherever it costs no more bytes than our pack.
  const response =
    plainWasm &&
    self.origin !== "null" &&
    (await downloads.wellServedWasm(plainWasm.probe)) &&
    (await downloads.wellServedWasm(plainWasm.file));
  const outcome = await (response
    ? fromResponse({ ...wasm, address: plainWasm.file }, response)
    : fromPack());
  // The file came whole, so a refusal to compile it is the browser's doing.
  if (typeof outcome === "string") throw new LoadError("unsupported", "", outcome);
  return outcome;
}
