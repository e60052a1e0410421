// The worker: loads Python, then answers the page's requests in order.

import { compileInterpreter } from "./compile";
import { Downloads } from "./downloads";
import { type Call, type CreateModule, startInterpreter } from "./interpreter";
import { limitMemory } from "./memory";
import { Output } from "./output";
import { type FromWorker, LoadError, type Manifest, type ToWorker } from "./protocol";

declare const createPyodideModule: CreateModule | undefined;

/** Modules that are not needed yet are imported after this long without a request. */
const IDLE_MS = 200;

const decoder = new TextDecoder();
const post = (message: FromWorker) => postMessage(message);
const output = new Output((text) => post({ type: "output", text }));

let downloads: Downloads;
let call: Call;
let later: string[] = [];
let idleTimer: ReturnType<typeof setTimeout> | undefined;
/** The download that an `import` in the current request could not get. */
let failedImport: unknown;
let turn = Promise.resolve();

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

async function handle(message: ToWorker): Promise<void> {
  clearTimeout(idleTimer);
  if (message.type === "start") {
    const { manifest, base, cargo, entry, mostMemory } = message;
    if (mostMemory) limitMemory(mostMemory);
    downloads = new Downloads(base, cargo, post);
    await start(manifest, entry);
  } else if (message.type === "call") {
    answer(message.request);
  } else {
    Object.assign(downloads.cargo, message.cargo);
    later = message.modules;
  }
  if (later.length) idleTimer = setTimeout(() => inTurn(importAhead), IDLE_MS);
}

async function start(manifest: Manifest, entry: string): Promise<void> {
  // Each stage downloads while the one before it runs: interpreter, numpy, and then our modules.
  const [numpyPack, ...ownPacks] = manifest.packs;
  let release = () => {};
  const numpy = new Promise<void>((resolve) => {
    release = resolve;
  }).then(() => downloads.bytes(numpyPack));
  const interpreter = Promise.all([
    compileInterpreter(manifest, downloads, release),
    downloads.bytes(manifest.boot),
    loadGlue(manifest),
  ]).then(([wasm, boot, createModule]) =>
    startInterpreter(createModule, wasm, boot, (line) => output.write(`${line}\n`)),
  );
  const [started, numpyModules] = await Promise.all([interpreter, numpy]);
  const own = Promise.all(ownPacks.map((pack) => downloads.bytes(pack)));
  call = started;
  call("_loader", "connect", fetchForImport, (text) => void output.write(decoder.decode(text)));
  call("_loader", "install", numpyModules);
  call("_loader", "import_ahead", "numpy");
  for (const content of await own) call("_loader", "install", content);
  const traceback = decoder.decode(call("_loader", "start", entry));
  output.flush();
  if (traceback) throw failedImport ?? new Error(traceback);
  post({ type: "ready" });
}

async function loadGlue({ glue }: Manifest): Promise<CreateModule> {
  if (typeof createPyodideModule === "undefined") downloads.run(glue.address);
  if (typeof createPyodideModule === "undefined") throw new LoadError("damaged", glue.address);
  return createPyodideModule;
}

function answer(request: string): void {
  failedImport = undefined;
  const reply = decoder.decode(call("_loader", "answer", request));
  output.flush();
  if (failedImport) fail(failedImport, false);
  else if (reply.startsWith("+")) post({ type: "answer", text: reply.slice(1) });
  else post({ type: "exception", traceback: reply.slice(1) });
}

/** One module at a time, so that a request never waits for them all. */
function importAhead(): void {
  const module = later.shift();
  if (module === undefined) return;
  call("_loader", "import_ahead", module);
  idleTimer = setTimeout(() => inTurn(importAhead));
}

function fetchForImport(carrier: Uint8Array): Uint8Array | undefined {
  try {
    return downloads.carried(decoder.decode(carrier));
  } catch (error) {
    failedImport = error;
  }
}

function fail(error: unknown, fatal: boolean): void {
  const { kind, file, detail } =
    error instanceof LoadError ? error : new LoadError("crashed", "", String(error));
  post({ type: "failure", kind, file, detail, fatal });
}
