import { startPython } from "../../mdp_lesson/web/python/client";

const manifest = JSON.parse(document.scripts[0].text);

function begin(entry: string, changes: object) {
  const output: string[] = [];
  const progress: number[][] = [];
  const python = startPython(
    { ...manifest, ...changes },
    {
      entry,
      onOutput: (text) => output.push(text),
      onProgress: (loaded, total) => progress.push([loaded, total]),
    },
  );
  const ask = (request: string) =>
    python.call(request).catch(({ name, kind, file, message }) => ({ name, kind, file, message }));
  return { ask, stop: python.stop, allowChores: python.allowChores, output, progress };
}

Object.assign(window, { begin });
