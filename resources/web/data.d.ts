// The data of a page, as explorer/web writes it. A `Ref` is a place in `Page.shared`.

type Ref = number;
type Verdict = [right: boolean, html: string];
type Bounds = [left: number, right: number, bottom: number, top: number];
type Axis = { title: string; ticks: [number, string][] };
type CurveKind = "loss" | "score";

interface Ground {
  bounds: Bounds;
  /** A round map has no axes, and the same scale both ways. */
  x?: Axis;
  y?: Axis;
  areas: [colour: string, points: number[]][];
  lines: [points: number[], width: number, dashed: boolean][];
  names: [name: string, colour: string, x: number, y: number][];
  caption?: string;
  /** Places that several texts share. */
  piles?: [texts: number, x: number, y: number][];
}

interface Texts {
  words: Ref;
  /** -1 is a text with no label. */
  classes: number[];
  held: number[];
  styles: [name: string, colour: string, slot: number][];
  caption: string;
}

interface StepLine {
  about: Ref;
  pieces: Ref;
  amounts: number[];
  colours: Ref;
  names: Ref;
  values: string[];
}

/** Each list has one entry per frame. */
interface Frames {
  step: number[];
  epochs: number[];
  place: Ref[];
  headline: Ref[];
  loss: string[][];
  score: string[][];
  ground: Ref[];
  /** How far each text has moved on the grid since the frame before. */
  x: number[][];
  y: Ref[];
  /** The gaps between the numbers of the texts that the model gets wrong. */
  wrong: number[][];
  ringed: Ref[];
  words: [style: Ref, words: Ref[], figures: string[], sizes: number[]][][];
  zeros: string[];
  line: (StepLine | null)[];
}

interface Sentence {
  rules: Ref;
  words: Ref;
  columns: { name: string; colours: Ref; weights: number[]; bias: number }[];
}

type Curves = { epochs: Ref; end: number; x: Ref } & Record<
  CurveKind,
  { top: number; y: Ref; lines: (number | null)[][] }
>;

interface Run {
  title: string;
  /** Each toggle's position, or null if it makes no difference. */
  choice: (number | null)[];
  texts: Ref;
  frames: Frames;
  curves: Curves;
  sentence: Sentence | null;
  verdict?: Verdict;
  model?: object;
}

interface Family {
  toggles: { name: string; title: string; labels: string[] }[];
  runs: Run[];
}

interface Moment {
  picture?: string;
  alternative?: string;
  family?: number;
  epochs?: number;
  panels?: string[];
  curves?: CurveKind;
}

/** A question as one student gets it. */
interface Version {
  prompt: string;
  text?: string;
  facts?: string[];
  words?: string[][];
  ranges?: [end: number | null, verdict: Verdict][];
  percentage?: boolean;
  solution?: string;
}

interface Ask {
  kind: "number" | "choice" | "text" | "goal";
  asked: string;
  versions: Version[];
  choices: { text: string; html: string; verdict: Verdict | null }[];
}

interface LessonPage {
  title: string;
  note: string[];
  lineByLine: boolean;
  picture: string;
  description: string;
  question: string;
  answer: string;
  play: boolean;
  /** The set-up, and then the reveal if there is one. */
  moments: Moment[];
  ask: Ask | null;
}

interface Page {
  title: string;
  grid: number;
  shapes: number[][];
  // biome-ignore lint/suspicious/noExplicitAny: It holds values of every kind.
  shared: any[];
  families: Family[];
}

interface RunPage extends Page {
  start: number;
  report: string[];
}

interface Lesson extends Page {
  pages: LessonPage[];
  assignment: boolean;
  seeds: number[];
  storage: string;
  file: { heading: object; suffix: string };
}

/** What the browser keeps between visits. */
interface Work {
  author: string;
  seed: number;
  answers: Record<string, { question: string; text: string; model?: object }>;
}
