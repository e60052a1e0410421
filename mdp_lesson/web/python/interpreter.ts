// Starts Pyodide's interpreter and calls Python functions through the C API, bytes in and bytes out.
//
// `loadPyodide` would go on to set up the JavaScript bridge, an event loop and a package loader.
// That takes longer than all the rest of start-up, and exchanging strings needs none of it.

/** A function that Python can call. */
export type Callback = (argument: Uint8Array) => Uint8Array | undefined;
export type Argument = string | Uint8Array | Callback;
export type Call = (module: string, name: string, ...args: Argument[]) => Uint8Array;
export type CreateModule = (settings: object) => Promise<Emscripten>;

/** Pyodide's Emscripten module. Each `_Name` is the C function of that name. */
interface Emscripten {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  ENV: Record<string, string>;
  /** The dynamic linker's table of addresses. */
  GOT: object;
  FS: { mkdirTree(path: string): void; writeFile(path: string, content: Uint8Array): void };
  addFunction(callback: (...args: number[]) => number, signature: string): number;
  stringToNewUTF8(text: string): number;
  [name: `_${string}`]: (...args: number[]) => number;
}

type Receiver = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

const METH_O = 8;

/** `library` is the zip that Python finds first on its path; `print` takes what C code writes. */
export async function startInterpreter(
  createModule: CreateModule,
  wasm: WebAssembly.Module,
  library: Uint8Array,
  print: (line: string) => void,
): Promise<Call> {
  function prepare({ FS, ENV }: Emscripten): void {
    FS.mkdirTree("/lib/python3.14/lib-dynload");
    FS.writeFile("/lib/python314.zip", library);
    // The order of sets, and with it the packed bytecode, is then the same on every run.
    ENV.PYTHONHASHSEED = "0";
  }

  const python = await new Promise<Emscripten>((resolve, reject) => {
    const settings = {
      API: { config: {}, runtimeEnv: {} },
      print,
      printErr: print,
      preRun: [prepare],
      instantiateWasm(this: Emscripten, imports: WebAssembly.Imports, receive: Receiver) {
        // The bridge marks errors with these two, which `loadPyodide` would supply.
        const error = Symbol();
        imports.env.Jsv_GetError_import = () => error;
        imports.env.JsvError_Check = (value: unknown) => value === error;
        imports["GOT.func"] = withoutOpenGL(imports["GOT.func"]);
        WebAssembly.instantiate(wasm, imports)
          .then((instance) => linkLazily(this.GOT, () => receive(instance, wasm)))
          .catch(reject);
      },
    };
    createModule(settings).then(resolve, reject);
  });
  return caller(python);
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

function caller(python: Emscripten): Call {
  const encoder = new TextEncoder();

  function readBytes(object: number): Uint8Array {
    const start = python._PyBytes_AsString(object) >>> 0;
    const size = python._PyBytes_Size(object);
    return python.HEAPU8.slice(start, start + size);
  }

  function newBytes(bytes: Uint8Array): number {
    const object = checked(python._PyBytes_FromStringAndSize(0, bytes.length));
    const start = python._PyBytes_AsString(object) >>> 0;
    python.HEAPU8.set(bytes, start);
    return object;
  }

  function newFunction(callback: Callback): number {
    const body = (_self: number, argument: number) =>
      newBytes(callback(readBytes(argument)) ?? new Uint8Array());
    const method = [python.stringToNewUTF8("callback"), python.addFunction(body, "iii"), METH_O, 0];
    const definition = python._malloc(4 * method.length);
    python.HEAPU32.set(method, definition >>> 2);
    return python._PyCFunction_NewEx(definition, 0, 0);
  }

  function newObject(value: Argument): number {
    if (typeof value === "function") return newFunction(value);
    return newBytes(typeof value === "string" ? encoder.encode(value) : value);
  }

  function checked(object: number): number {
    if (object) return object;
    python._PyErr_Print();
    throw new Error("Python failed outside a request");
  }

  return (module, name, ...args) => {
    const names = [module, name].map((text) => python.stringToNewUTF8(text));
    const target = checked(python._PyImport_ImportModuleAttrString(...names));
    const tuple = python._PyTuple_New(args.length);
    for (const [index, value] of args.entries()) {
      python._PyTuple_SetItem(tuple, index, newObject(value));
    }
    const result = checked(python._PyObject_CallObject(target, tuple));
    const bytes = python._Py_IsNone(result) ? new Uint8Array() : readBytes(result);
    for (const object of [result, tuple, target]) python._Py_DecRef(object);
    for (const text of names) python._free(text);
    return bytes;
  };
}
