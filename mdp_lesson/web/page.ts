// Runs in <head>, so that Python starts loading and the right language shows from the first paint.
import { whenParsed } from "./dom";
import { engine } from "./figure/engine";
import { mountFiguresAsParsed } from "./figure/mount";
import { keepAddress } from "./page/address";
import { followContents } from "./page/contents";
import { explainGlossaryTerms } from "./page/glossary";
import { chooseLanguage, offerLanguages } from "./page/language";
import { followLinks } from "./page/links";
import { linkTerms } from "./page/terms";
import { chooseTheme, offerThemes } from "./page/theme";
import { showAchievements } from "./progress/achievements";
import { offerProgressSheet } from "./progress/sheet";

engine.startUnlessSavingData();
document.documentElement.classList.add("scripted");
chooseLanguage();
chooseTheme();
mountFiguresAsParsed();
keepAddress();

whenParsed(() => {
  offerLanguages();
  offerThemes();
  followContents();
  followLinks();
  explainGlossaryTerms();
  linkTerms();
  showAchievements();
  offerProgressSheet();
});
