// Notes the box of every label painted on a canvas since it was last cleared, in CSS pixels.
const { fillText, clearRect } = CanvasRenderingContext2D.prototype;

CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  this.canvas.labels = [];
  clearRect.apply(this, box);
};

CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const ink = this.measureText(text);
  const zoom = (this.getTransform().a * this.canvas.clientWidth) / this.canvas.width;
  if (text.trim() && this.globalAlpha > 0) {
    this.canvas.labels?.push({
      text,
      size: Number(this.font.match(/([\d.]+)px/)[1]) * zoom,
      left: (x - ink.actualBoundingBoxLeft) * zoom,
      right: (x + ink.actualBoundingBoxRight) * zoom,
      top: (y - ink.actualBoundingBoxAscent) * zoom,
      bottom: (y + ink.actualBoundingBoxDescent) * zoom,
    });
  }
  fillText.call(this, text, x, y);
};
