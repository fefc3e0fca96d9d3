// A recorded run, with its toggles, its panels and its player.

const PARTS = ["training", "validation"];

/** @param {number[]} gaps */
function runningTotals(gaps) {
  const totals = [...gaps];
  for (let at = 1; at < totals.length; at++) totals[at] += totals[at - 1];
  return totals;
}

class MapPanel {
  /** @param {RunView} view */
  constructor(view) {
    this.view = view;
    this.plot = new Plot(() => this.draw());
    this.legend = box("legend");
    this.reading = make("p", { className: "reading", ariaLive: "polite" });
    this.element = card("Map", "map", this.plot.element, this.legend, this.reading);
    /** Where each text was last drawn. @type {number[][]} */
    this.pixels = [];
    /** For each frame, the texts' places on the grid. @type {number[][][]} */
    this.places = [];
    /** @type {HTMLCanvasElement[][]} */
    this.marks = [];
    this.chosen = -1;
    const { canvas } = this.plot;
    canvas.tabIndex = 0;
    canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
      const gaps = this.pixels.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
      const nearest = Math.min(...gaps);
      this.choose(nearest < 20 ? gaps.indexOf(nearest) : -1);
    };
    canvas.onkeydown = (event) => {
      const way = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!way) return;
      event.preventDefault();
      const order = this.pixels.map((_, at) => at);
      order.sort((one, other) => this.pixels[one][0] - this.pixels[other][0]);
      this.choose(
        order.at((Math.max(order.indexOf(this.chosen), -way) + way) % order.length) ?? -1,
      );
    };
  }

  /** @returns {Texts} */
  get texts() {
    return this.view.page.shared[this.view.run.texts];
  }

  showRun() {
    const { shared, shapes } = this.view.page;
    const { frames } = this.view.run;
    let last = [this.texts.classes.map(() => 0), this.texts.classes.map(() => 0)];
    this.places = frames.x.map((across, at) => {
      /** @type {number[][]} */
      const moves = [across, shared[frames.y[at]]];
      last = last.map((axis, way) => axis.map((place, text) => place + moves[way][text]));
      return last;
    });
    const styles = [
      ...this.texts.styles,
      /** @type {const} */ (["not labelled", colour("faint"), 0]),
    ];
    /** @param {typeof styles[0]} style @param {number} kind */
    const markOf = ([, fill, slot], kind) =>
      mark(shapes[slot % shapes.length], fill, kind % 2 > 0, kind > 1);
    this.marks = styles.map((style) => [0, 1, 2, 3].map((kind) => markOf(style, kind)));
    const grey = styles[styles.length - 1];
    const named = this.texts.classes.includes(-1) ? styles : this.texts.styles;
    this.legend.replaceChildren(
      ...named.slice(0, 12).map((style) => make("span", {}, markOf(style, 0), style[0])),
      this.texts.held.includes(1) ? make("span", {}, markOf(grey, 1), "validation text") : "",
      make("span", {}, markOf(grey, 2), "model is wrong"),
      make("span", {}, make("i", { className: "ring" }), "used in this step"),
    );
  }

  showFrame() {
    const { frames } = this.view.run;
    this.wrong = new Set(runningTotals(frames.wrong[this.view.frame]));
    const count = `${this.wrong.size} of these ${this.texts.classes.length} texts`;
    this.plot.canvas.ariaLabel = `A map of the texts. The model is wrong about ${count}. Use the arrow keys to read them.`;
    this.choose(this.chosen);
  }

  /** @param {number} text */
  choose(text) {
    const { texts } = this;
    const { page, run, frame } = this.view;
    const { caption = "" } = page.shared[run.frames.ground[frame]];
    this.chosen = text;
    let words = `Each mark is one text. Point at one, or tap it, to read it. ${texts.caption} ${caption}`;
    if (text >= 0) {
      const label = texts.styles[texts.classes[text]]?.[0] ?? "not labelled";
      const verdict = this.wrong?.has(text) ? ", and the model is wrong" : "";
      words = `“${page.shared[texts.words][text]}” (${label}${verdict})`;
    }
    if (this.reading.textContent !== words) this.reading.textContent = words;
    this.draw();
  }

  /** Between two frames, each text glides from one recorded place to the next. */
  draw() {
    const { page, run, frame, glide } = this.view;
    const { plot, texts } = this;
    /** @type {Ground} */
    const ground = page.shared[run.frames.ground[frame]];
    const [left, right, bottom, top] = ground.bounds;
    const [to, from] = [this.places[frame], this.places[Math.max(0, frame - 1)]];
    /** @param {number} way @param {number} text */
    const share = (way, text) =>
      (to[way][text] * glide + from[way][text] * (1 - glide)) / page.grid;
    plot.begin(ground.bounds, ground.x, ground.y);
    plot.ground(ground);
    plot.names(ground);
    const size = texts.classes.length < 50 ? 26 : plot.area.width < 400 ? 12 : 16;
    this.pixels = texts.classes.map((style, text) => {
      const x = plot.x(left + share(0, text) * (right - left));
      const y = plot.y(bottom + share(1, text) * (top - bottom));
      const stamp = this.marks.at(style)?.[texts.held[text] + (this.wrong?.has(text) ? 2 : 0)];
      if (stamp) plot.pen.drawImage(stamp, x - size / 2, y - size / 2, size, size);
      return [x, y];
    });
    for (const text of page.shared[run.frames.ringed[frame]]) {
      plot.ring(this.pixels[text][0], this.pixels[text][1], plot.colours.accent);
    }
    const chosen = this.pixels[this.chosen];
    if (chosen) plot.ring(chosen[0], chosen[1], plot.colours.ink);
  }
}

class CurvesPanel {
  /** @param {RunView} view @param {CurveKind} kind */
  constructor(view, kind) {
    this.view = view;
    this.kind = kind;
    this.plot = new Plot(() => this.draw());
    this.legend = box("legend");
    const { title } = view.page.shared[view.run.curves.score.y];
    this.kinds = choices("Curves", ["Loss", title[0].toUpperCase() + title.slice(1)], (place) => {
      this.kind = place ? "score" : "loss";
      this.showFrame();
    });
    this.element = card("Curves", "curves", this.kinds.element, this.plot.element, this.legend);
  }

  showFrame() {
    const { run, frame, previous } = this.view;
    const words = run.frames[this.kind][frame].map((figure, at) => `${PARTS[at]} ${figure}`);
    this.kinds.show(+(this.kind === "score"));
    this.legend.replaceChildren(
      ...words.map((text, at) => make("span", {}, make("i", { className: PARTS[at] }), text)),
      previous ? make("span", {}, make("i", { className: "previous" }), "previous run") : "",
    );
    this.plot.canvas.ariaLabel = `The curves so far. They end at ${words.join(" and ")}.`;
    this.draw();
  }

  draw() {
    const { page, run, frame, previous } = this.view;
    const { plot, kind } = this;
    const { top, y } = run.curves[kind];
    plot.begin([0, run.curves.end, 0, top], page.shared[run.curves.x], page.shared[y]);
    /** @param {Curves} curves @param {number} end */
    const drawLines = (curves, end) =>
      curves[kind].lines.forEach((line, part) => {
        /** @type {number[]} */
        const epochs = page.shared[curves.epochs];
        const points = line.flatMap((value, at) =>
          value !== null && epochs[at] <= end + 1e-4 ? [epochs[at], value] : [],
        );
        plot.line(points, part ? plot.colours.accent : plot.colours.ink, 2);
      });
    plot.clipped(() => {
      plot.pen.globalAlpha = 0.25;
      if (previous) drawLines(previous.curves, Infinity);
      plot.pen.globalAlpha = 1;
      drawLines(run.curves, run.frames.epochs[frame]);
    });
  }
}

class WeightsPanel {
  /** @param {RunView} view */
  constructor(view) {
    this.view = view;
    this.classes = box("classes");
    this.zeros = make("p", { className: "note" });
    this.element = card("Strongest words", "weights", this.classes, this.zeros);
  }

  showFrame() {
    const { page, run, frame } = this.view;
    const largest = Math.max(0.25, ...run.frames.words.flat().flatMap((one) => one[3]));
    const lists = run.frames.words[frame].map(([style, words, figures, sizes]) => {
      const [name, fill] = page.shared[style];
      const bars = words.map((word, at) => {
        const bar = make("li", {}, make("span", {}, page.shared[word]), figures[at]);
        const end = `${(100 * sizes[at]) / largest}%`;
        bar.style.background = `linear-gradient(90deg, ${fill}50 ${end}, transparent ${end})`;
        return bar;
      });
      return box("", make("h3", {}, name), make("ul", {}, ...bars));
    });
    const none = "In a network, a word has no single weight.";
    this.classes.replaceChildren(...(lists.length ? lists : [none]));
    this.zeros.textContent = run.frames.zeros[frame];
  }
}

class StepPanel {
  /** @param {RunView} view */
  constructor(view) {
    this.view = view;
    this.body = box("");
    this.element = card("This step", "step", this.body);
  }

  showFrame() {
    const { shared } = this.view.page;
    const line = this.view.run.frames.line[this.view.frame];
    if (!line) return this.body.replaceChildren("Press Play, or Step to take one step.");
    const largest = Math.max(0.5, ...line.amounts.map(Math.abs));
    const words = line.amounts.map((amount, at) =>
      tinted(shared[line.pieces][at], amount / largest, shared[line.colours]),
    );
    const links = line.values.map((value, at) =>
      box("", make("dt", {}, shared[line.names][at]), make("dd", {}, value)),
    );
    this.body.replaceChildren(
      make("p", { className: "text" }, ...words),
      make("p", { className: "note" }, shared[line.about]),
      make("dl", { className: "chain" }, ...links),
    );
  }
}

class SentencePanel {
  /** @param {RunView} view */
  constructor(view) {
    this.view = view;
    this.input = make("input", {
      ariaLabel: "Your sentence",
      placeholder: "Type a sentence",
      maxLength: 500,
    });
    this.input.oninput = () => this.showRun();
    this.result = make("div", { ariaLive: "polite" });
    this.element = card(
      "Try a sentence on the finished model",
      "sentence",
      this.input,
      this.result,
    );
  }

  showRun() {
    const { shared } = this.view.page;
    const { sentence } = this.view.run;
    this.element.hidden = !sentence;
    const typed = this.input.value.normalize("NFC").replaceAll("’", "'");
    if (!sentence || !typed.trim()) return this.result.replaceChildren();
    const { word, plain, once } = shared[sentence.rules];
    if (!new RegExp(plain).test(typed)) {
      return this.result.replaceChildren(
        "This page can only read letters, digits and . , ! ? ' \" -",
      );
    }
    const found = typed.toLowerCase().match(new RegExp(word, "g")) ?? [];
    const tokens = once ? [...new Set(found)] : found;
    /** @param {number} amount */
    const written = (amount) => (amount < 0 ? "−" : "+") + Math.abs(amount / 1e4).toFixed(4);
    const rows = sentence.columns.map(({ name, colours, weights, bias }) => {
      const amounts = tokens.map((token) => weights[shared[sentence.words].indexOf(token)]);
      const score = amounts.reduce((sum, amount) => sum + (amount ?? 0), bias);
      const terms = amounts.map((amount, at) => {
        const text = `${tokens[at]} ${amount === undefined ? "(no weight)" : written(amount)}`;
        return tinted(text, (amount ?? 0) / 1e4, shared[colours]);
      });
      const total = make("strong", {}, `Score for “${name}”: ${written(score)}`);
      return {
        score,
        element: box("terms", ...terms, make("span", {}, `bias ${written(bias)}`), total),
      };
    });
    rows.sort((one, other) => other.score - one.score);
    this.result.replaceChildren(...rows.slice(0, 3).map((row) => row.element));
  }
}

class RunView {
  /** @param {Page} page @param {Family} family @param {string[]} names @param {CurveKind} curves */
  constructor(page, family, names, curves = "loss") {
    this.page = page;
    this.family = family;
    this.run = family.runs[0];
    /** @type {Run | undefined} */
    this.previous = undefined;
    this.choice = this.run.choice.map((place) => place ?? 1);
    this.frame = 0;
    /** How far the texts have come from the frame before, from 0 to 1. */
    this.glide = 1;
    this.animation = 0;
    const makers = {
      map: () => new MapPanel(this),
      curves: () => new CurvesPanel(this, curves),
      weights: () => new WeightsPanel(this),
      step: () => new StepPanel(this),
      sentence: () => new SentencePanel(this),
    };
    /** @type {{element: HTMLElement, showRun?: () => void, showFrame?: () => void}[]} */
    this.panels = Object.entries(makers).flatMap(([name, maker]) =>
      names.includes(name) ? [maker()] : [],
    );
    this.toggles = family.toggles.map(({ title, labels }, toggle) =>
      choices(title, labels, (place) => this.toggle(toggle, place)),
    );
    this.title = make("strong");
    this.playButton = button(
      "Play",
      () => (this.animation ? this.pause() : this.play()),
      "primary",
    );
    this.timeline = make("input", { type: "range", ariaLabel: "Place in the run" });
    this.timeline.oninput = () => this.goTo(+this.timeline.value);
    this.place = make("span", { className: "place" });
    this.headline = make("strong", { className: "headline" });
    const labelled = this.toggles.map(({ element }, at) =>
      box("", box("note", family.toggles[at].title), element),
    );
    const moves = [
      button("Step back", () => this.goTo(this.frame - 1)),
      this.playButton,
      button("Step", () => this.goTo(this.frame + 1)),
    ];
    this.element = box(
      "run",
      box("card controls", this.title, ...labelled),
      box(`panels count-${this.panels.length}`, ...this.panels.map((panel) => panel.element)),
      box("card transport", ...moves, this.timeline, this.place, this.headline),
    );
    this.showRun(0);
  }

  /** @param {number[]} choice */
  runWith(choice) {
    return this.family.runs.find((run) =>
      run.choice.every((place, at) => place === null || place === choice[at]),
    );
  }

  /** @param {number} toggle @param {number} place */
  toggle(toggle, place) {
    const choice = this.choice.with(toggle, place);
    const run = this.runWith(choice);
    if (!run || run === this.run) return;
    const epochs = this.run.frames.epochs[this.frame];
    [this.previous, this.run, this.choice] = [this.run, run, choice];
    this.showRun(epochs);
  }

  /** @param {Run} run */
  startWith(run) {
    this.run = run;
    this.choice = run.choice.map((place) => place ?? 1);
    this.showRun(Infinity);
  }

  /** @param {number} epochs */
  frameAt(epochs) {
    return this.run.frames.epochs.findLastIndex((at) => at <= epochs);
  }

  /** @param {number} epochs */
  showRun(epochs) {
    this.title.textContent = this.run.title;
    this.toggles.forEach(({ buttons, show }, toggle) => {
      const matters = this.run.choice[toggle] !== null;
      show(matters ? this.choice[toggle] : null);
      for (const [place, one] of buttons.entries()) {
        one.disabled = !matters || !this.runWith(this.choice.with(toggle, place));
      }
    });
    this.timeline.max = `${this.run.frames.step.length - 1}`;
    for (const panel of this.panels) panel.showRun?.();
    this.show(this.frameAt(epochs));
  }

  /** @param {number} frame */
  show(frame) {
    const { frames } = this.run;
    this.frame = Math.min(Math.max(frame, 0), frames.step.length - 1);
    this.timeline.value = `${this.frame}`;
    this.place.textContent = this.timeline.ariaValueText =
      this.page.shared[frames.place[this.frame]];
    this.headline.textContent = this.page.shared[frames.headline[this.frame]];
    for (const panel of this.panels) panel.showFrame?.();
  }

  /** @param {number} frame */
  goTo(frame) {
    this.pause();
    this.show(frame);
  }

  pause() {
    cancelAnimationFrame(this.animation);
    [this.animation, this.glide, this.playButton.textContent] = [0, 1, "Play"];
    this.show(this.frame);
  }

  /** The first steps are slow, so that they can be read. */
  play(until = Infinity) {
    const last = () => Math.min(until, this.run.frames.step.length - 1);
    if (this.frame >= last() && until === Infinity) this.show(0);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    let started = -Infinity;
    /** @param {number} now */
    const tick = (now) => {
      this.glide = Math.min(
        1,
        (now - started) / (this.run.frames.step[this.frame] < 4 ? 700 : 280),
      );
      if (this.glide === 1 && this.frame >= last()) return this.pause();
      const arrived = this.glide === 1;
      if (arrived) [started, this.glide] = [now, 0];
      if (calm) this.glide = 1;
      if (arrived) this.show(this.frame + 1);
      else for (const panel of this.panels) if (panel instanceof MapPanel) panel.draw();
      this.animation = requestAnimationFrame(tick);
    };
    this.playButton.textContent = "Pause";
    this.animation = requestAnimationFrame(tick);
  }
}
