// Runs in <head>, so that Python starts loading and the right language shows from the first paint.
import { whenParsed } from "./dom";
import { engine } from "./figure/engine";
import { followContents } from "./page/contents";
import { explainGlossaryTerms } from "./page/glossary";
import { offerLanguages } from "./page/language";
import { followLinks } from "./page/links";
import { restUntil } from "./page/reflow";
import { start } from "./page/start";
import { linkTerms } from "./page/terms";
import { offerThemes } from "./page/theme";
import { showAchievements } from "./progress/achievements";
import { takeTasksAlong } from "./progress/errands";
import { offerProgressSheet } from "./progress/sheet";
import { prepareHandouts } from "./teach/handout";
import { offerFigureTools } from "./teach/tools";

start();
if (engine.python) restUntil(engine.python.ready);

whenParsed(() => {
  offerLanguages();
  offerThemes();
  followContents();
  followLinks();
  explainGlossaryTerms();
  linkTerms();
  showAchievements();
  takeTasksAlong();
  offerProgressSheet();
  offerFigureTools();
  prepareHandouts();
});
