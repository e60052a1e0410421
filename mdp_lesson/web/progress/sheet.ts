// The dialog that exports, imports and clears progress.
import { all, download, nearest, one, onPress } from "../dom";
import { message, toast } from "../page/messages";
import { settings } from "../settings";
import { type Progress, parse, Unreadable } from "./format";
import { progress } from "./store";

const LARGEST_FILE = 5_000_000;

export function offerProgressSheet(): void {
  const sheet = one<HTMLDialogElement>("#progress");
  const chooser = one<HTMLInputElement>("input[type=file]", sheet);
  const outcome = one("[data-outcome]", sheet);
  const save = (name: string, text: string) =>
    download(`${settings.course}-${name}.json`, new Blob([text], { type: "application/json" }));

  onPress("progress", document, () => {
    outcome.replaceChildren();
    sheet.showModal();
  });
  onPress("close", sheet, () => sheet.close());
  onPress("export", sheet, () => save("progress", JSON.stringify(progress.current, null, 2)));
  onPress("rescue", sheet, () => save("unreadable", progress.raw()));
  onPress("import", sheet, () => chooser.click());
  onPress("clear", sheet, async () => {
    if (!(await ask("clear"))) return;
    progress.clear();
    outcome.replaceChildren(message("cleared"));
  });
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (file) outcome.replaceChildren(message(await importFrom(file)));
    chooser.value = "";
  });

  let hasWarned = false;
  const showHealth = () => {
    for (const notice of all("[data-health]", sheet)) {
      notice.hidden = notice.dataset.health !== progress.health;
    }
    one(".progress-button").classList.toggle("unsaved", progress.health !== "fine");
  };
  progress.addEventListener("change", () => {
    showHealth();
    if (progress.health === "fine" || hasWarned) return;
    hasWarned = true;
    toast("unsaved");
  });
  showHealth();
}

/** Add a file's progress to this browser's, and name the message that says how it went. */
async function importFrom(file: File): Promise<string> {
  if (file.size > LARGEST_FILE) return "too-large";
  let incoming: Progress;
  try {
    incoming = parse(await file.text());
  } catch (error) {
    return error instanceof Unreadable ? error.message : "not-progress";
  }
  const mine = progress.current.code;
  const clashes = Object.keys(mine).some(
    (name) => (incoming.code[name] ?? mine[name]) !== mine[name],
  );
  const keepMine = clashes && !(await ask("code"));
  progress.add({ ...incoming, code: { ...incoming.code, ...(keepMine ? mine : {}) } });
  return "imported";
}

/** Ask within the sheet: sandboxed frames do not show `confirm`. */
function ask(question: string): Promise<boolean> {
  const box = one(`[data-ask="${question}"]`);
  box.hidden = false;
  one('[value="no"]', box).focus();
  return new Promise((resolve) => {
    box.onclick = (event) => {
      const answer = nearest<HTMLButtonElement>(event, "button")?.value;
      if (!answer) return;
      box.hidden = true;
      one('#progress [data-do="close"]').focus();
      resolve(answer === "yes");
    };
  });
}
