/** Stop the script in a browser older than those in docs/accessibility.md, which leaves it the
 * book as it reads with scripts off. Each feature stands for its contemporaries. */
export function requireModernBrowser(): void {
  const isModern =
    "findLast" in Array.prototype &&
    CSS.supports("selector(:has(a))") &&
    CSS.supports("color", "color-mix(in srgb, red, blue)");
  if (!isModern) throw new Error("This browser is too old for the live figures");
}
