// The script of a page with code cells. It is one bundle, so that both share figures and progress.
import "./page";
import { mountCellsAsParsed } from "./lab/cell";

mountCellsAsParsed();
