// Drawing the map and the curves.

/** A canvas with axes, which draws itself again whenever its size changes. */
class Plot {
  /** @param {() => void} draw */
  constructor(draw) {
    this.canvas = make("canvas", { role: "img" });
    this.element = box("plot", this.canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.colours = Object.fromEntries(
      ["ink", "muted", "faint", "accent"].map((n) => [n, colour(n)]),
    );
    this.area = { x: 0, y: 0, width: 0, height: 0 };
    /** @type {Bounds} */
    this.bounds = [0, 1, 0, 1];
    new ResizeObserver(draw).observe(this.element);
  }

  /** @param {Bounds} bounds @param {Axis} [across] @param {Axis} [up] */
  begin(bounds, across, up) {
    const { pen, canvas, element } = this;
    const [width, height, ratio] = [element.clientWidth, element.clientHeight, devicePixelRatio];
    [canvas.width, canvas.height] = [width * ratio, height * ratio];
    pen.scale(ratio, ratio);
    const [left, below] = across ? [up?.ticks.length ? 60 : 20, 36] : [0, 0];
    this.area = {
      x: left,
      y: 6,
      width: width - left - (across ? 10 : 0),
      height: height - below - 6,
    };
    this.bounds = bounds;
    if (!across || !up) {
      const half = bounds[3] / Math.min(this.area.width, this.area.height);
      const [x, y] = [half * this.area.width, half * this.area.height];
      this.bounds = [-x, x, -y, y];
      return;
    }
    const bottom = this.area.y + this.area.height;
    Object.assign(pen, { font: "12px system-ui", fillStyle: this.colours.muted });
    Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
    for (const [value, text] of up.ticks) pen.fillText(text, left - 5, this.y(value));
    pen.textAlign = "center";
    for (const [value, text] of across.ticks) pen.fillText(text, this.x(value), bottom + 11);
    pen.fillText(across.title, left + this.area.width / 2, bottom + 27, this.area.width);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(up.title, -bottom / 2, 8, bottom);
    pen.restore();
    pen.strokeStyle = this.colours.faint;
    pen.stroke(new Path2D(`M${left} ${this.area.y} V${bottom} h${this.area.width}`));
  }

  /** @param {number} value */
  x(value) {
    const [left, right] = this.bounds;
    return this.area.x + ((value - left) / (right - left)) * this.area.width;
  }

  /** @param {number} value */
  y(value) {
    const [, , bottom, top] = this.bounds;
    return this.area.y + ((top - value) / (top - bottom)) * this.area.height;
  }

  /** @param {number[]} points x, y, x, y and so on. */
  path(points) {
    const path = new Path2D();
    for (let at = 0; at < points.length; at += 2) {
      path.lineTo(this.x(points[at]), this.y(points[at + 1]));
    }
    return path;
  }

  /** @param {number[]} points @param {string} stroke @param {number} width */
  line(points, stroke, width, dashed = false) {
    Object.assign(this.pen, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
    this.pen.setLineDash(dashed ? [6, 5] : []);
    this.pen.stroke(this.path(points));
    this.pen.setLineDash([]);
  }

  /** @param {() => void} draw */
  clipped(draw) {
    const { x, y, width, height } = this.area;
    this.pen.save();
    this.pen.clip(new Path2D(`M${x} ${y} h${width} v${height} H${x} Z`));
    draw();
    this.pen.restore();
  }

  /** @param {Ground} ground */
  ground({ areas, lines }) {
    this.clipped(() => {
      for (const [fill, points] of areas) {
        this.pen.fillStyle = fill;
        this.pen.fill(this.path(points));
      }
      for (const [points, width, dashed] of lines)
        this.line(points, this.colours.ink, width, dashed);
    });
  }

  /** @param {Ground} ground */
  names({ names, piles = [] }) {
    const { pen, area } = this;
    Object.assign(pen, {
      font: "bold 13px system-ui",
      textAlign: "center",
      textBaseline: "middle",
    });
    pen.fillStyle = this.colours.ink;
    for (const [texts, x, y] of piles) pen.fillText(`×${texts}`, this.x(x), this.y(y) - 16);
    for (const [name, outline, x, y] of names) {
      const half = pen.measureText(name).width / 2 + 8;
      const left = Math.min(Math.max(this.x(x), area.x + half + 6), area.x + area.width - half - 6);
      const top = Math.min(Math.max(this.y(y), area.y + 17), area.y + area.height - 17);
      const shape = new Path2D();
      shape.roundRect(left - half, top - 11, 2 * half, 22, 11);
      Object.assign(pen, { fillStyle: "white", strokeStyle: outline, lineWidth: 1 });
      pen.fill(shape);
      pen.stroke(shape);
      pen.fillStyle = this.colours.ink;
      pen.fillText(name, left, top);
    }
  }

  /** @param {number} x @param {number} y @param {string} stroke */
  ring(x, y, stroke) {
    Object.assign(this.pen, { strokeStyle: stroke, lineWidth: 2 });
    this.pen.beginPath();
    this.pen.arc(x, y, 10, 0, 2 * Math.PI);
    this.pen.stroke();
  }
}

/**
 * A text's mark, drawn once so that it can be stamped.
 * @param {number[]} shape Its corners, or none for a circle.
 * @param {string} fill @param {boolean} hollow @param {boolean} crossed
 */
function mark(shape, fill, hollow, crossed) {
  const canvas = make("canvas", { width: 48, height: 48, className: "mark", ariaHidden: "true" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(12, 0, 0, 12, 24, 24);
  if (!shape.length) pen.arc(0, 0, 1, 0, 2 * Math.PI);
  for (let at = 0; at < shape.length; at += 2) pen.lineTo(shape[at], shape[at + 1]);
  pen.closePath();
  Object.assign(
    pen,
    hollow ? { fillStyle: "white", strokeStyle: fill } : { fillStyle: fill, strokeStyle: "white" },
  );
  pen.lineWidth = hollow ? 0.42 : 0.16;
  pen.fill();
  pen.stroke();
  Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: 0.3 });
  if (crossed) pen.stroke(new Path2D("M-1 -1 L1 1 M-1 1 L1 -1"));
  return canvas;
}
