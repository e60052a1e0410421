// Work that can wait until Python is up. Done all at once, it would starve the page of the processor.

let last: Promise<unknown> = Promise.resolve();

/** Start `job` once those before it have finished. */
export function enqueue(job: () => unknown): void {
  last = last.then(job).catch(console.error);
}
