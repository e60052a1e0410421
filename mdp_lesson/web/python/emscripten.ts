// Links Pyodide's WebAssembly and numpy's, and stops short of starting Python.
//
// `loadPyodide` would go on to set up the JavaScript bridge, an event loop and a package loader.
// That takes longer than all the rest of start-up, and exchanging strings needs none of it.
//
// A snapshot is full of addresses, so all that happens here must put the same things at the same
// addresses in every browser, and in Node.

export type CreateModule = (settings: object) => Promise<Emscripten>;

/** Pyodide's Emscripten module. Each `_Name` is the C function of that name. */
export interface Emscripten {
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array<ArrayBuffer>;
  ENV: Record<string, string>;
  /** The dynamic linker's table of addresses. */
  GOT: object;
  FS: { mkdirTree(path: string): void; writeFile(path: string, content: Uint8Array): void };
  wasmTable: WebAssembly.Table;
  freeTableIndexes: number[];
  /** By path, the exports that `dlopen` takes in place of a file. */
  preloadedWasm: Record<string, object>;
  loadWebAssemblyModule(module: WebAssembly.Module, flags: object, path: string): object;
  addFunction(callback: (...args: number[]) => number, signature: string): number;
  stringToNewUTF8(text: string): number;
  [name: `_${string}`]: (...args: number[]) => number;
}

type Receiver = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

/** Pyodide adds a function to the table in some engines only. Later ones go after this gap. */
const SPARE_SLOTS = 64;
const RTLD_NOW = 2;
/** Emscripten would take `LANG` and `_` from the host. The seed fixes the order of sets. */
const ENVIRONMENT = { LANG: "C.UTF-8", _: "python", PYTHONHASHSEED: "0" };

/** `print` takes what C code writes. */
export async function linkInterpreter(
  createModule: CreateModule,
  wasm: Promise<WebAssembly.Module>,
  print: (line: string) => void,
  environment: Record<string, string> = {},
): Promise<Emscripten> {
  let slots = 0;
  const python = await new Promise<Emscripten>((resolve, reject) => {
    const settings = {
      API: { config: {}, runtimeEnv: {} },
      print,
      printErr: print,
      noInitialRun: true,
      preRun: [({ ENV }: Emscripten) => Object.assign(ENV, ENVIRONMENT, environment)],
      instantiateWasm(this: Emscripten, imports: WebAssembly.Imports, receive: Receiver) {
        // The bridge marks errors with these two, which `loadPyodide` would supply.
        const error = Symbol();
        imports.env.Jsv_GetError_import = () => error;
        imports.env.JsvError_Check = (value: unknown) => value === error;
        imports["GOT.func"] = withoutOpenGL(imports["GOT.func"]);
        wasm
          .then((module) => {
            const instance = new WebAssembly.Instance(module, imports);
            unifyFunctions(instance.exports);
            linkLazily(this.GOT, () => receive(instance, module));
            slots = this.wasmTable.length + SPARE_SLOTS;
          })
          .catch(reject);
      },
    };
    createModule(settings).then(resolve, reject);
  });
  python.wasmTable.grow(slots - python.wasmTable.length);
  return python;
}

/** Does what importing the extension module at `path` would ask of the linker. */
export function linkExtension(python: Emscripten, path: string, wasm: WebAssembly.Module): void {
  python.preloadedWasm[path] = python.loadWebAssemblyModule(wasm, {}, path);
  const handle = python._dlopen(python.stringToNewUTF8(path), RTLD_NOW);
  const name = path.replace(/^.*\/|\..*$/g, "");
  python._dlsym(handle, python.stringToNewUTF8(`PyInit_${name}`));
}

/**
 * In WebKit a function in the table is not the same object as its export, so the linker would give
 * it a second address. Both are named after the function's index.
 */
function unifyFunctions(exports: WebAssembly.Exports): void {
  const table = exports.__indirect_function_table as WebAssembly.Table;
  const functions = Object.values(exports).filter((each) => typeof each === "function");
  const byIndex = new Map(functions.map((each) => [each.name, each]));
  for (let slot = 0; slot < table.length; slot++) {
    const entry = table.get(slot);
    const exported = byIndex.get(entry?.name);
    if (exported && exported !== entry) table.set(slot, exported);
  }
}

/**
 * Emscripten gives each of 9,000 exports an address, unless it has one. While they all seem to, it
 * skips them, and later finds the few hundred that numpy asks for as it does any missing symbol.
 */
function linkLazily(table: object, link: () => void): void {
  const taken = { value: 0 };
  Object.setPrototypeOf(table, new Proxy({}, { get: () => taken }));
  link();
  Object.setPrototypeOf(table, null);
}

/** Linking compiles a wrapper for each JavaScript function with an address. Most are OpenGL's. */
function withoutOpenGL(addresses: WebAssembly.ModuleImports): WebAssembly.ModuleImports {
  const nowhere = new WebAssembly.Global({ value: "i32", mutable: true });
  return new Proxy(addresses, {
    get: (_, name: string) => (name.startsWith("emscripten_gl") ? nowhere : addresses[name]),
  });
}
