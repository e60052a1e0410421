// Saves a figure as a PNG, by painting what the page has laid out onto one canvas.
import { all, download, one } from "../dom";
import { announce, message, toast } from "../page/messages";

type Context = CanvasRenderingContext2D;

const MARGIN = 12;
/** The pieces between which a line may break: a Chinese character, or a word. */
const UNBROKEN = /[\u2e80-\u9fff\uff00-\uffef]|[^\s\u2e80-\u9fff\uff00-\uffef-]+-?|-/g;

export function savePicture(figure: HTMLElement): void {
  if (figure.dataset.status === "busy" || "stale" in figure.dataset) {
    toast("no-picture");
    announce(message("no-picture"));
    return;
  }
  const keepStill = (isStill: boolean) => {
    figure.classList.toggle("still", isStill);
    dispatchEvent(new Event("restyle"));
  };
  keepStill(true);
  const canvas = photograph(one(".card", figure));
  keepStill(false);
  canvas.toBlob((picture) => picture && download(`${figure.dataset.figure}.png`, picture));
}

function photograph(card: HTMLElement): HTMLCanvasElement {
  const style = getComputedStyle(card);
  const ratio = Number(style.getPropertyValue("--still-pixel-ratio"));
  const { x, y, width, height } = card.getBoundingClientRect();
  const canvas = document.createElement("canvas");
  canvas.width = ratio * (width + 2 * MARGIN);
  canvas.height = ratio * (height + 2 * MARGIN);
  const context = canvas.getContext("2d") as Context;
  context.fillStyle = style.getPropertyValue("--paper");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(ratio, 0, 0, ratio, ratio * (MARGIN - x), ratio * (MARGIN - y));
  for (const part of card.children) paint(context, part);
  return canvas;
}

function paint(context: Context, element: Element): void {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.visibility === "hidden" || style.clipPath !== "none")
    return;
  const box = element.getBoundingClientRect();
  paintBox(context, box, style);
  if (element instanceof HTMLCanvasElement) {
    context.drawImage(element, box.x, box.y, box.width, box.height);
  } else if (element instanceof SVGSVGElement) {
    paintSwatch(context, element, box);
  } else if (element instanceof HTMLInputElement) {
    write(context, element.value, box, style);
  } else {
    for (const child of element.childNodes) {
      if (child instanceof Element) paint(context, child);
      if (child instanceof Text) paintText(context, child, style);
    }
  }
}

/** A background, which may be a left-to-right ramp, and the rules above and below. */
function paintBox(context: Context, box: DOMRect, style: CSSStyleDeclaration): void {
  const stops = style.backgroundImage.match(/\w+\([^()]*\)/g) ?? [style.backgroundColor];
  const ramp = context.createLinearGradient(box.left, 0, box.right, 0);
  for (const [index, stop] of stops.entries())
    ramp.addColorStop(index / (stops.length - 1 || 1), stop);
  context.fillStyle = ramp;
  context.beginPath();
  context.roundRect(
    box.x,
    box.y,
    box.width,
    box.height,
    Number.parseFloat(style.borderRadius) || 0,
  );
  context.fill();
  context.fillStyle = style.borderTopColor;
  context.fillRect(box.x, box.top, box.width, Number.parseFloat(style.borderTopWidth));
  context.fillStyle = style.borderBottomColor;
  context.fillRect(box.x, box.bottom, box.width, -Number.parseFloat(style.borderBottomWidth));
}

function paintSwatch(context: Context, swatch: SVGSVGElement, box: DOMRect): void {
  const scale = box.width / swatch.viewBox.baseVal.width;
  context.save();
  context.transform(scale, 0, 0, scale, box.x, box.y);
  context.lineCap = context.lineJoin = "round";
  for (const element of all("path", swatch)) {
    const { fill, stroke, strokeWidth } = getComputedStyle(element);
    const path = new Path2D(element.getAttribute("d") ?? "");
    context.lineWidth = Number.parseFloat(strokeWidth);
    context.fillStyle = context.strokeStyle = fill === "none" ? stroke : fill;
    if (fill === "none") context.stroke(path);
    else context.fill(path);
  }
  context.restore();
}

function paintText(context: Context, text: Text, style: CSSStyleDeclaration): void {
  const range = new Range();
  for (const { 0: word, index } of text.data.matchAll(UNBROKEN)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    write(context, word, range.getBoundingClientRect(), style);
  }
}

function write(context: Context, words: string, box: DOMRect, style: CSSStyleDeclaration): void {
  const shown = style.textTransform === "uppercase" ? words.toUpperCase() : words;
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } =
    context.measureText(shown);
  context.fillText(shown, box.x, box.y + (box.height + above - below) / 2);
}
