// Calls Python functions through the C API, bytes in and bytes out.

import type { Emscripten } from "./emscripten";

/** A function that Python can call. */
export type Callback = (argument: Uint8Array) => Uint8Array | undefined;
export type Argument = string | Uint8Array | Callback;
export type Call = (module: string, name: string, ...args: Argument[]) => Uint8Array;

const METH_O = 8;

export function caller(python: Emscripten): Call {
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
