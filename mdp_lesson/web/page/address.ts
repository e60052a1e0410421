// The address bar carries the language and every figure's controls.
import { ifAllowed } from "../dom";

export type Link = Record<string, string>;

/** Safari refuses more than 100 history changes in ten seconds, so a drag is written once. */
const SETTLE_MS = 150;

export const query = new URLSearchParams(location.search);
let pending: ReturnType<typeof setTimeout> | undefined;

/** The controls that `parameters` give for one figure. */
export function linkIn(parameters: URLSearchParams, figure: string): Link {
  const prefix = `${figure}.`;
  const own = [...parameters].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]));
}

export function rememberLink(figure: string, link: Link): void {
  for (const name of Object.keys(linkIn(query, figure))) query.delete(`${figure}.${name}`);
  for (const [name, value] of Object.entries(link)) query.set(`${figure}.${name}`, value);
  clearTimeout(pending);
  pending = setTimeout(writeAddress, SETTLE_MS);
}

export function writeAddress(): void {
  const address = new URL(location.href);
  address.search = query.toString();
  if (address.href !== location.href) ifAllowed(() => history.replaceState(null, "", address));
}

/** An address that opens this page at one figure, in its present state. */
export function addressOf(figure: string): string {
  const address = new URL(`#fig-${figure}`, location.href);
  const kept = [...query].filter(([name]) => name === "lang" || name.startsWith(`${figure}.`));
  address.search = new URLSearchParams(kept).toString();
  return address.href;
}

/** Going back to an earlier heading must not bring back an earlier state's address. */
export function keepAddress(): void {
  addEventListener("popstate", writeAddress);
}
