// Pyodide's Emscripten glue as a classic script: modules cannot be loaded from file://, and many
// hosts send `.mjs` with the wrong type.

// @ts-expect-error: the package has no types for this file.
import createPyodideModule from "pyodide/pyodide.asm.mjs";

Object.assign(globalThis, { createPyodideModule });
