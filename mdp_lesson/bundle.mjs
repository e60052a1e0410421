// Runs esbuild for toolchain.py: {entry} in; {files: {name: base64}} or {error} out.

import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";

const packages = process.argv[2];
const esbuild = createRequire(join(packages, "/"))("esbuild");
const { entry } = JSON.parse(await text(process.stdin));

/** Takes packages from the locked set, whatever node_modules may lie near the sources. */
const lockedPackages = {
  name: "locked-packages",
  /** @param {any} build */
  setup(build) {
    build.onResolve({ filter: /^[@\w][^:]*$/ }, (/** @type {any} */ request) => {
      const { path, kind, importer, pluginData } = request;
      if (pluginData || kind === "entry-point" || importer.includes("node_modules")) return;
      return build.resolve(path, { kind, resolveDir: dirname(packages), pluginData: true });
    });
  },
};

try {
  const { outputFiles } = await esbuild.build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome112", "firefox115", "safari16.4"],
    tsconfigRaw: { compilerOptions: { strict: true, target: "ES2022" } },
    loader: { ".woff2": "file", ".woff": "file", ".ttf": "file", ".svg": "dataurl" },
    assetNames: "[hash]~[name]",
    // For Pyodide's glue: its Node-only imports, its own address, and a direct `eval` that
    // nothing here reaches but that would forbid shortening any name.
    external: ["node:*", "ws"],
    define: { "import.meta.url": '""', eval: "globalThis.eval" },
    plugins: [lockedPackages],
    outdir: "out",
    write: false,
    logLevel: "silent",
  });
  /** @type {Record<string, string>} */
  const files = {};
  for (const { path, contents } of outputFiles) {
    files[basename(path)] = Buffer.from(contents).toString("base64");
  }
  console.log(JSON.stringify({ files }));
} catch (/** @type {any} */ failure) {
  if (!failure.errors) throw failure;
  const [{ location, text }] = failure.errors;
  const place = location ? `${location.file}:${location.line}` : entry;
  console.log(JSON.stringify({ error: `${place}: ${text}` }));
}
