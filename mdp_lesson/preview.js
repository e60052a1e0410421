// Added to each page by `serve`: reloads after a build, and shows what the build had to say.
{
  const POLL_MS = 200;
  const PLACE = `mdp-lesson:preview:${location.pathname}`;
  const stamp = document.currentScript?.dataset.stamp;
  const folds = [...document.querySelectorAll("details")];

  const report = document.createElement("details");
  const [heading, lines] = ["summary", "pre"].map((tag) => document.createElement(tag));
  report.id = "build-report";
  report.setAttribute("role", "alert");
  report.style.cssText = `position: fixed; inset: auto 0 0; z-index: 99; max-height: 60vh;
    padding: 0.6rem 1.2rem; overflow: auto; color: white; font: 1rem system-ui`;
  heading.style.cssText = "color: inherit; font-weight: 600; cursor: pointer";
  lines.style.cssText = "padding: 0.4rem 0; background: none; white-space: pre-wrap";
  report.append(heading, lines);

  /** @param {string} title @param {string} text @param {string} colour */
  const show = (title, text, colour) => {
    if (text === lines.textContent) return;
    [heading.textContent, lines.textContent, report.style.background] = [title, text, colour];
    report.open = true;
    if (text) document.body.append(report);
    else report.remove();
  };

  /** The place is kept by the nearest heading or figure, since the text above it may change. */
  const reload = () => {
    const top = (/** @type {Element} */ block) => block.getBoundingClientRect().top;
    const blocks = [...document.querySelectorAll("#book > [id]")];
    const anchor = blocks.findLast((block) => top(block) < innerHeight / 2);
    const open = folds.map((fold) => fold.open);
    sessionStorage[PLACE] = JSON.stringify({ id: anchor?.id, top: anchor && top(anchor), open });
    location.reload();
  };

  const resume = () => {
    const { id, top, open } = JSON.parse(sessionStorage[PLACE] ?? "{}");
    sessionStorage.removeItem(PLACE);
    for (const [index, fold] of folds.entries()) fold.open ||= open?.[index] ?? false;
    const anchor = document.getElementById(id);
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
  };

  const poll = async () => {
    const latest = await fetch("/.preview.json").then(
      (reply) => reply.json(),
      () => ({ stamp, error: "mdp-lesson serve has stopped." }),
    );
    if (latest.stamp !== stamp) return reload();
    if (latest.error) show("This page is not up to date", latest.error, "#8f1d28");
    else show("These no longer hold", latest.stale.join("\n"), "#6b4a00");
    setTimeout(poll, POLL_MS);
  };

  addEventListener("pageshow", () => document.fonts.ready.then(resume).then(poll), { once: true });
}
