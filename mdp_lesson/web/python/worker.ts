// The worker: loads Python, then answers the page's requests in order.

import { type Call, caller } from "./calls";
import { Downloads } from "./downloads";
import { limitMemory } from "./memory";
import { Output } from "./output";
import { type FromWorker, LoadError, type Orders, type ToWorker, unloadCargo } from "./protocol";
import { assemble } from "./startup";

/** Chores are done after this long without a request. */
const IDLE_MS = 200;
/** A chore that takes longer is the last, since a request may have had to wait for it. */
const LONGEST_CHORE_MS = 500;

const decoder = new TextDecoder();
const post = (message: FromWorker) => postMessage(message);
const output = new Output((text) => post({ type: "output", text }));
const { manifest, base, entry, mostMemory }: Orders = JSON.parse(self.name);
const downloads = new Downloads(base, unloadCargo(), post);

let call: Call;
let hasChores = false;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
/** The download that an `import` in the current request could not get. */
let failedImport: unknown;
let turn = Promise.resolve();

inTurn(start);
addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  inTurn(() => handle(data));
});

/** After a failure no later step runs. */
function inTurn(step: () => void | Promise<void>): void {
  turn = turn.then(step).catch((error) => {
    fail(error, true);
    return new Promise(() => {});
  });
}

function handle(message: ToWorker): void {
  clearTimeout(idleTimer);
  if (message.type === "call") answer(message.request);
  else if (message.type === "cargo") Object.assign(downloads.cargo, message.cargo);
  else hasChores = true;
  if (hasChores) idleTimer = setTimeout(() => inTurn(doChore), IDLE_MS);
}

async function start(): Promise<void> {
  if (mostMemory) limitMemory(mostMemory);
  const print = (line: string) => output.write(`${line}\n`);
  const [python, ...packs] = await assemble(manifest, downloads, print);
  call = caller(python);
  call("_loader", "connect", fetchForImport, (text) => void output.write(decoder.decode(text)));
  for (const pack of packs) call("_loader", "install", pack);
  const traceback = decoder.decode(call("_loader", "start", entry));
  output.flush();
  if (traceback) throw failedImport ?? new Error(traceback);
  post({ type: "ready" });
}

function answer(request: string): void {
  failedImport = undefined;
  const reply = decoder.decode(call("_loader", "answer", request));
  output.flush();
  if (failedImport) fail(failedImport, false);
  else if (reply.startsWith("+")) post({ type: "answer", text: reply.slice(1) });
  else post({ type: "exception", traceback: reply.slice(1) });
}

/** One at a time, so that a request never waits for them all. */
function doChore(): void {
  const deadline = performance.now() + LONGEST_CHORE_MS;
  hasChores = call("_loader", "do_chore").length > 0 && performance.now() < deadline;
  if (hasChores) idleTimer = setTimeout(() => inTurn(doChore));
}

function fetchForImport(carrier: Uint8Array): Uint8Array | undefined {
  try {
    return downloads.carried(decoder.decode(carrier));
  } catch (error) {
    failedImport = error;
  }
}

function fail(error: unknown, fatal: boolean): void {
  // Every file has passed its checksum, so a refusal to compile one is the browser's doing.
  const otherwise = error instanceof WebAssembly.CompileError ? "unsupported" : "crashed";
  const { kind, file, detail } =
    error instanceof LoadError ? error : new LoadError(otherwise, "", String(error));
  post({ type: "failure", kind, file, detail, fatal });
}
