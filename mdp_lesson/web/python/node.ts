// Runs a build job in the interpreter that readers get: `run(bytes) -> bytes` in the zip's `_job`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { startInterpreter } from "./interpreter";

async function main(): Promise<void> {
  const pyodide = join(process.argv[2], "pyodide");
  const job: Record<"library" | "input" | "output", string> = JSON.parse(readFileSync(0, "utf8"));
  const glue = await import(pathToFileURL(join(pyodide, "pyodide.asm.mjs")).href);
  const wasm = await WebAssembly.compile(readFileSync(join(pyodide, "pyodide.asm.wasm")));
  const call = await startInterpreter(glue.default, wasm, readFileSync(job.library), console.error);
  writeFileSync(job.output, call("_job", "run", readFileSync(job.input)));
  writeFileSync(1, "null");
  // Otherwise Node waits for the optimising compiler to finish work that nobody needs.
  process.exit(0);
}

main().catch((error) => {
  console.error(String(error));
  process.exit(1);
});
