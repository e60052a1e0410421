// The script of a page with code cells. It is one bundle, so that both share figures and progress.
import "./page";
import { one, runScript, whenParsed } from "./dom";
import { mountCellsAsParsed } from "./lab/cell";
import { enqueue } from "./page/queue";

mountCellsAsParsed();
whenParsed(() => enqueue(() => runScript(one("#lab-runtime").dataset.editor ?? "")));
