// Typesets a list of [tex, display] from standard input. A bad formula yields its error.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const katex = createRequire(join(process.argv[2], "/"))("./katex");

/** KaTeX would print a command that it does not trust in red, and go on.
 * @param {{command: string}} context */
function trust({ command }) {
  if (command !== "\\htmlData") throw new Error(`${command} cannot be used in a formula`);
  return true;
}

/** @param {[string, boolean]} formula */
function typeset([tex, displayMode]) {
  try {
    return { html: katex.renderToString(tex, { displayMode, trust, strict: false }) };
  } catch (error) {
    return { error: /** @type {Error} */ (error).message.replace("KaTeX parse error: ", "") };
  }
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(typeset)));
