// A lesson: its pages, its questions, and the student's answers.

/**
 * A number as read_number in explorer/explain/answers.py reads it, or NaN.
 * @param {string} typed @param {boolean} [isPercentage]
 */
function readNumber(typed, isPercentage) {
  const text = (typed.normalize("NFKC").toLowerCase().split("=").at(-1) ?? "")
    .replace(/[−–—]/g, "-")
    .replace("⁄", "/")
    .replace(/(?<!\d)\s+|\s+(?!\d)/g, "")
    .replace(/\.$/, "");
  if (/^[-+]?[1-9]\d{0,2},\d{3}%?$/.test(text)) return NaN;
  const number = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?`;
  const found = text.replaceAll(",", ".").match(`^(${number})(?:/(${number}))?(%)?$`);
  const value = found ? +found[1] / +(found[2] ?? 1) : NaN;
  if (!Number.isFinite(value)) return NaN;
  return found?.[3] || (isPercentage && Math.abs(value) > 1) ? value / 100 : value;
}

/** @param {Version} version */
function givens({ text, facts = [], words = [] }) {
  /** @param {string[]} cells @param {"th" | "td"} tag */
  const row = (cells, tag) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  return card(
    "The text of this step",
    "givens",
    make("p", { className: "text" }, text ?? ""),
    make(
      "table",
      {},
      row(["Feature", "Value x", "Weight w"], "th"),
      ...words.map((cells) => row(cells, "td")),
    ),
    ...facts.map((fact) => make("p", {}, fact)),
  );
}

class LessonView {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    /** @type {Work} */
    this.work = {
      author: "",
      seed: lesson.seeds[Math.floor(Math.random() * lesson.seeds.length)],
      answers: {},
    };
    this.isKept = true;
    try {
      Object.assign(this.work, JSON.parse(localStorage.getItem(lesson.storage) ?? "{}"));
    } catch {
      this.isKept = false;
    }
    this.number = 0;
    this.revealed = false;
    /** How many of the note's paragraphs are shown. */
    this.blocks = 0;
    /** @type {RunView | undefined} */
    this.view = undefined;
    this.stage = box("stage");
    this.heading = make("h2", { tabIndex: -1 });
    this.note = box("");
    this.asked = box("asked");
    this.told = make("div", { ariaLive: "polite" });
    this.feedback = make("div", { role: "status" });
    this.progress = make("p", { className: "note" });
    const options = lesson.pages.map(() => make("option"));
    this.pages = make("select", { ariaLabel: "Go to a page" }, ...options);
    this.pages.onchange = () => this.open(this.pages.selectedIndex);
    this.back = button("Back", () => this.turn(-1));
    this.forward = button("Next", () => this.turn(1), "primary");
    this.slide = box(
      "slide",
      make("section", { className: "card words" }, this.heading, this.note, this.asked, this.told),
      this.stage,
    );
    const top = make(
      "header",
      {},
      make("h1", {}, lesson.title),
      make("nav", {}, this.pages, this.back, this.forward),
    );
    this.element = box("lesson", top, this.slide, lesson.assignment ? this.handIn() : "");
    addEventListener("keydown", (event) => {
      const way = { PageDown: 1, PageUp: -1 }[event.key];
      if (!way) return;
      event.preventDefault();
      this.turn(way);
    });
    this.keep();
    this.open(
      Math.max(0, Math.min(Math.trunc(+location.hash.slice(1)) || 0, lesson.pages.length) - 1),
      true,
    );
  }

  get page() {
    return this.lesson.pages[this.number];
  }

  /** @param {Ask} ask */
  version({ versions }) {
    return versions[this.lesson.seeds.indexOf(this.work.seed)] ?? versions[0];
  }

  /** @param {number} way */
  turn(way) {
    const { page } = this;
    const isPartial = this.blocks < page.note.length;
    if (isPartial && this.blocks + way > 0) this.blocks += way;
    else if (way > 0 && page.moments[1] && !this.revealed) this.showMoment(true);
    else if (way < 0 && this.revealed) this.showMoment(false);
    else if (this.lesson.pages[this.number + way]) {
      this.open(this.number + way, way > 0);
      this.heading.focus();
    }
    this.showWords();
  }

  /** @param {number} number */
  open(number, fromFirstLine = false) {
    this.pages.selectedIndex = this.number = number;
    if (location.protocol !== "about:") location.replace(`#${number + 1}`);
    const { page } = this;
    this.blocks = page.lineByLine && fromFirstLine ? 1 : Infinity;
    this.heading.textContent = page.title || `Page ${number + 1}`;
    this.showMoment(false);
    this.showVerdict(null);
    this.asked.replaceChildren(prose(page.question), ...(page.ask ? this.inputs(page.ask) : []));
    this.showWords();
  }

  showWords() {
    const { page, lesson } = this;
    const isPartial = this.blocks < page.note.length;
    const picture = page.picture ? make("img", { src: page.picture, alt: page.description }) : "";
    this.note.replaceChildren(prose(page.note.slice(0, this.blocks).join("")), picture);
    this.asked.hidden = isPartial || !(page.question || page.ask);
    const solution = (page.ask && this.version(page.ask).solution) ?? "";
    const isTold = this.revealed && (page.answer || solution);
    this.told.replaceChildren(
      isTold ? box("told", prose(solution, "right"), prose(page.answer)) : "",
    );
    const canReveal = !isPartial && page.moments[1] && !this.revealed;
    this.forward.textContent = canReveal ? "Reveal" : "Next";
    this.forward.ariaDisabled = `${!canReveal && !isPartial && !lesson.pages[this.number + 1]}`;
    this.back.ariaDisabled = `${!this.number && !this.revealed && !(isPartial && this.blocks > 1)}`;
  }

  /** @param {boolean} revealed */
  showMoment(revealed) {
    const { page, lesson, view: before } = this;
    const {
      picture,
      alternative,
      family,
      epochs = 0,
      panels = [],
      curves,
    } = page.moments[+revealed];
    before?.pause();
    [this.revealed, this.view] = [revealed, undefined];
    const version = page.ask && this.version(page.ask);
    if (family !== undefined) {
      const view = new RunView(lesson, lesson.families[family], panels, curves);
      this.view = view;
      const earlier = revealed && before?.run.texts === view.run.texts ? before.run : undefined;
      if (earlier !== view.run) view.previous = earlier;
      view.show(
        view.frameAt(
          revealed && page.play ? Math.min(epochs, page.moments[0].epochs ?? 0) : epochs,
        ),
      );
      if (revealed && page.play) view.play(view.frameAt(epochs));
      this.stage.replaceChildren(view.element);
    } else if (picture) this.stage.replaceChildren(make("img", { src: picture, alt: alternative }));
    else this.stage.replaceChildren(version?.words ? givens(version) : "");
    this.slide.classList.toggle("alone", !this.stage.childElementCount);
  }

  /** @param {Ask} ask */
  inputs(ask) {
    const version = this.version(ask);
    const kept = this.work.answers[this.number + 1];
    const prompt = make("label", { htmlFor: "answer", id: "prompt" }, version.prompt);
    /** @param {string} text @param {object} [model] */
    const answer = (text, model) => {
      this.work.answers[this.number + 1] = { question: ask.asked, text, model };
      if (!text && !model) delete this.work.answers[this.number + 1];
      this.keep();
    };
    if (ask.kind === "text") {
      const input = make("textarea", { id: "answer", rows: 6, value: kept?.text ?? "" });
      input.oninput = () => answer(input.value);
      return [prompt, input];
    }
    if (ask.kind === "choice") {
      const options = ask.choices.map(({ text, html, verdict }) => {
        const input = make("input", {
          type: "radio",
          name: "answer",
          checked: text === kept?.text,
        });
        input.onchange = () => {
          answer(text);
          this.showVerdict(verdict);
        };
        return make("label", { className: "choice" }, input, prose(html));
      });
      return [make("fieldset", { ariaLabel: version.prompt }, ...options), this.feedback];
    }
    if (ask.kind === "goal") {
      const use = button("Answer with the current model", () => {
        this.view?.goTo(Infinity);
        if (this.view?.run.model) answer("", this.view.run.model);
        this.showVerdict(this.view?.run.verdict ?? [false, "This goal needs the desktop app."]);
      });
      const model = JSON.stringify(kept?.model);
      const run = this.view?.family.runs.find((one) => kept && JSON.stringify(one.model) === model);
      if (run) this.view?.startWith(run);
      this.showVerdict(run?.verdict ?? null);
      return [make("p", {}, make("strong", {}, version.prompt)), use, this.feedback];
    }
    const input = make("input", { id: "answer", autocomplete: "off", value: kept?.text ?? "" });
    const check = () => {
      const value = readNumber(input.value, version.percentage);
      const range = version.ranges?.find(([end]) => end === null || value <= end);
      if (!Number.isNaN(value)) this.showVerdict(range?.[1] ?? null);
      else if (input.value.trim())
        this.showVerdict([false, "Type one number, such as 0.25, −3, 1200, 1/4 or 25%."]);
    };
    input.oninput = () => {
      answer(input.value);
      this.showVerdict(null);
    };
    input.onchange = check;
    return [prompt, box("row", input, version.ranges ? button("Check", check) : ""), this.feedback];
  }

  /** @param {Verdict | null} verdict */
  showVerdict(verdict) {
    this.feedback.replaceChildren(verdict ? prose(verdict[1], verdict[0] ? "right" : "wrong") : "");
  }

  keep() {
    try {
      localStorage.setItem(this.lesson.storage, JSON.stringify(this.work));
    } catch {
      this.isKept = false;
    }
    const [done, all] = [
      Object.keys(this.work.answers).length,
      this.lesson.pages.filter((page) => page.ask).length,
    ];
    for (const [at, page] of this.lesson.pages.entries()) {
      const state = page.ask && !this.work.answers[at + 1] ? " (not answered)" : "";
      this.pages.options[at].textContent = `${at + 1}. ${page.title}${state}`;
    }
    const kept = this.isKept
      ? "Your questions and answers are kept in this browser only."
      : "This browser does not let the page keep your answers, so save them before you leave.";
    this.progress.textContent = `You have answered ${done} of ${all}. ${kept}`;
  }

  handIn() {
    const { lesson, work } = this;
    const name = make("input", {
      ariaLabel: "Your name",
      placeholder: "Your name",
      value: work.author,
    });
    name.oninput = () => {
      work.author = name.value;
      this.keep();
    };
    const save = button("Save my answers as a file", () => {
      if (!work.author.trim()) {
        this.progress.textContent = "Type your name first.";
        return name.focus();
      }
      const content = JSON.stringify(
        { ...lesson.file.heading, lesson: lesson.title, ...work },
        null,
        1,
      );
      const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
      const download = work.author.trim() + lesson.file.suffix;
      make("a", { href, download }).click();
      this.keep();
      this.progress.prepend(`Hand in ${download}, from your downloads. `);
    });
    return make("footer", { className: "card row" }, name, save, this.progress);
  }
}
