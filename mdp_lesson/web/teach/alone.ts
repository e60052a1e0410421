// The script of a page that shows one figure.
import { whenParsed } from "../dom";
import { figures } from "../figure/mount";
import { query } from "../page/address";
import { followLinks } from "../page/links";
import { start } from "../page/start";
import { linkTerms } from "../page/terms";
import { prepareHandouts } from "./handout";
import { project } from "./projector";
import { offerFigureTools } from "./tools";

start();

whenParsed(() => {
  followLinks();
  linkTerms();
  offerFigureTools();
  prepareHandouts();
  if (query.get("view") === "projector")
    for (const { element } of figures.values()) project(element);
});
