// The script of a page with code cells. It is one bundle, so that both share figures and progress.
import "./page";
import { whenParsed } from "./dom";
import { fetchEditorWhenDue } from "./lab/arrival";
import { mountCellsAsParsed } from "./lab/cell";

mountCellsAsParsed();
whenParsed(fetchEditorWhenDue);
