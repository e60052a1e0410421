// A snapshot is what starting Python and importing numpy does to memory: before XOR after.
// The few words that differ between engines are not among those changed, and so are left alone.

import type { Emscripten } from "./emscripten";
import { LoadError } from "./protocol";

/** Brings a freshly linked interpreter to the state in which the snapshot was taken. */
export function restore(python: Emscripten, snapshot: Uint8Array): void {
  const words = new Uint32Array(snapshot.buffer, snapshot.byteOffset, snapshot.length / 4);
  xor(words, layout(python));
  if (words[0] || words[1]) throw new LoadError("unsupported", "", "linked at other addresses");

  const [stackStart, stackEnd] = stack(python);
  const gap = stackEnd - stackStart;
  const heapEnd = python._sbrk(0);
  const top = snapshot.length + gap;
  if (top > python.HEAPU8.length) python._emscripten_resize_heap(top);
  xor(python.HEAPU32, words.subarray(0, stackStart / 4));
  xor(python.HEAPU32.subarray(stackEnd / 4), words.subarray(stackStart / 4, (heapEnd - gap) / 4));
  python.HEAPU8.set(snapshot.subarray(heapEnd - gap), heapEnd); // It was all zeros before.
}

/** The snapshot of `change`. Only the build takes one. */
export function snapshotOf(python: Emscripten, change: () => void): Uint8Array {
  const [before, linked] = [memory(python), layout(python)];
  change();
  if (layout(python)[0] !== linked[0]) throw new Error("A snapshot cannot hold new functions");
  wipeFreeMemory(python);
  const words = memory(python);
  xor(words, before);
  words.set(linked);
  return new Uint8Array(words.buffer);
}

/** Where the table of functions and the heap end. A snapshot keeps this at the null address. */
function layout(python: Emscripten): Uint32Array {
  return Uint32Array.of(python.wasmTable.length - python.freeTableIndexes.length, python._sbrk(0));
}

/** A copy of all the memory in use, but for the C stack, which is empty between calls. */
function memory(python: Emscripten): Uint32Array {
  const [stackStart, stackEnd] = stack(python);
  const top = python._sbrk(0);
  const bytes = python.HEAPU8.slice(0, top).copyWithin(stackStart, stackEnd);
  return new Uint32Array(bytes.buffer.slice(0, top - (stackEnd - stackStart)));
}

/** The stack grows downwards, so its "end" is its lowest address. */
function stack(python: Emscripten): number[] {
  return [python._emscripten_stack_get_end(), python._emscripten_stack_get_base()];
}

/** Zeros cost nothing to send. With the heap held to its size, `calloc` hands over every gap. */
function wipeFreeMemory(python: Emscripten): void {
  python._malloc_set_footprint_limit(python._malloc_footprint());
  const gaps = [];
  for (let size = 2 ** 20; size > 0; size -= size > 512 ? size / 2 : 4) {
    for (let gap = python._calloc(size, 1); gap; gap = python._calloc(size, 1)) gaps.push(gap);
  }
  for (const gap of gaps) python._free(gap);
  python._malloc_set_footprint_limit(-1);
}

function xor(target: Uint32Array, mask: Uint32Array): void {
  for (let index = 0; index < mask.length; index++) target[index] ^= mask[index];
}
