// Runs a build job in the interpreter that readers get: `run(bytes) -> bytes` in the zip's `_job`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { caller } from "./calls";
import { type Emscripten, linkExtension, linkInterpreter } from "./emscripten";
import { snapshotOf } from "./snapshot";

/** Written by `mdp_lesson.runtime.jobs`. The strings are the names of files. */
interface Job {
  library: string;
  input: string;
  output: string;
  environment: Record<string, string>;
  /** Asks for a snapshot of the job as its output, with these extension modules linked first. */
  extensions?: [path: string, file: string][];
}

async function main(): Promise<void> {
  const job: Job = JSON.parse(readFileSync(0, "utf8"));
  // Python notes the time zone and the files' dates, and every build must take the same snapshot.
  process.env.TZ = "UTC";
  if (job.extensions) Date.now = () => 0;
  const pyodide = join(process.argv[2], "pyodide");
  const glue = await import(pathToFileURL(join(pyodide, "pyodide.asm.mjs")).href);
  const compile = (file: string) => WebAssembly.compile(readFileSync(file));
  const wasm = compile(join(pyodide, "pyodide.asm.wasm"));
  const python = await linkInterpreter(glue.default, wasm, console.error, job.environment);
  for (const [path, file] of job.extensions ?? []) linkExtension(python, path, await compile(file));

  const run = () => {
    boot(python, readFileSync(job.library));
    return caller(python)("_job", "run", readFileSync(job.input));
  };
  writeFileSync(job.output, job.extensions ? snapshotOf(python, run) : run());
  writeFileSync(1, "null");
  // Otherwise Node waits for the optimising compiler to finish work that nobody needs.
  process.exit(0);
}

/** `library` is the zip that Python finds first on its path. */
function boot(python: Emscripten, library: Uint8Array): void {
  python.FS.mkdirTree("/lib/python3.14/lib-dynload");
  python.FS.writeFile("/lib/python314.zip", library);
  const argv = python._calloc(2, 4);
  python.HEAPU32[argv / 4] = python.stringToNewUTF8("python");
  try {
    python._main(1, argv);
  } catch (error) {
    if (error !== "unwind") throw error; // Emscripten's way to return and stay alive.
  }
}

main().catch((error) => {
  console.error(String(error));
  process.exit(1);
});
