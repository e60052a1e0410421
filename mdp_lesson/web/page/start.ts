import { whenParsed } from "../dom";
import { engine } from "../figure/engine";
import { mountFiguresAsParsed } from "../figure/mount";
import { keepAddress } from "./address";
import { chooseLanguage } from "./language";
import { markOverflow } from "./overflow";
import { requireModernBrowser } from "./support";
import { chooseTheme } from "./theme";

/** What every page does in its <head>, before the first paint. */
export function start(): void {
  requireModernBrowser();
  engine.startUnlessSavingData();
  document.documentElement.classList.add("scripted");
  chooseLanguage();
  chooseTheme();
  mountFiguresAsParsed();
  keepAddress();
  whenParsed(markOverflow);
}
