// The editor's script is large, so it waits for Python unless the reader gets to a cell first.
import { all, one, runScript } from "../dom";
import { enqueue } from "../page/queue";

export function fetchEditorWhenDue(): void {
  let arrived: Promise<boolean> | undefined;
  const fetchOnce = () => {
    watcher.disconnect();
    arrived ??= runScript(one("#lab-runtime").dataset.editor ?? "");
    return arrived;
  };
  const watcher = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) fetchOnce();
  });
  for (const editor of all("code-editor")) watcher.observe(editor);
  enqueue(fetchOnce);
}
