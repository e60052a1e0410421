/** Refuses to grow this worker's heap past `bytes`, which Python meets as a `MemoryError`. */
export function limitMemory(bytes: number): void {
  const PAGE = 65_536;
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE > bytes) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}
