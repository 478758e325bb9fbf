// The questions that the core answers, in src/playground/. Places in the rules count UTF-16 code
// units, and a cell goes by its place in reading order.

export type Place = [from: number, to: number];

export interface Problem {
  message: string;
  /** As the command shows it. */
  drawn: string;
  place?: Place | null;
}

/** How a piece looks. */
export interface Face {
  name: string;
  text: string;
  colour: string | null;
  isPlayers: boolean;
  /** Its place in `kinds`. */
  kind: number | null;
  kinds: string[];
}

/** Lengths are in cells, and `x` and `y` are its centre. */
export interface Cell {
  index: number;
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
  face: number;
}

export interface Board {
  isHex: boolean;
  cells: Cell[];
  faces: Face[];
  labels: { x: number; y: number; text: string }[];
  marked: number[];
  area: number[];
  lines?: [number, number][];
  dotted?: number[];
}

export interface Control {
  name: string;
  kind: "switch" | "number" | "text";
  /** As the rules give it. */
  value: string;
  doc: string;
  range: [number, number] | null;
  choices: string[] | null;
  /** If so, it is set only for games. */
  isInInput: boolean;
}

export interface Description {
  isGame: boolean;
  isPuzzle: boolean;
  tests: number;
  options: Control[];
}

export interface Position {
  /** A board that is too large to draw is null, here and below. */
  board: Board | null;
  players: { name: string; colour: string | null }[];
  /** Null once the game is over. */
  turn: string | null;
  isChance: boolean;
  state: string;
  /** Who made each move, up to any that the rules refuse. */
  movers: string[];
  passed: string[];
  objection: Problem | null;
  choice: {
    picks: number[];
    /** The cells that may be picked next. */
    next: number[];
    buttons: { move: string; label: string; values: string[] }[];
    /** The move, once the picks leave no doubt of it. */
    move: string | null;
    refusal: Problem | null;
  };
}

export interface Figure {
  name: string;
  shown: [string, string];
  shares: [low: number, share: number, high: number][] | null;
  differs: boolean;
}

export interface Comparison {
  figures: Figure[];
  verdict: string;
  disagreement: { moves: string[]; views: [string, string]; boards: (Board | null)[] } | null;
  tried: number;
}

export interface Grid {
  name: string;
  /** The part that is its first cell. Every second part after it is the next. */
  first: number;
  board: Board;
  brushes: { text: string; face: Face }[];
  /** The words that a cell may be, if they are listed. */
  choices: string[];
}

export interface Hover {
  place: Place;
  code: string;
  notes: string[];
  drawing: string | null;
}

export interface Remark {
  place: Place;
  severity: "error" | "warning";
  text: string;
  fix: [title: string, text: string] | null;
}

export interface Rules {
  rules: string;
  options: Record<string, string>;
}

type Text = Pick<Rules, "rules">;

/** For each question, what it carries and what it gives. */
export interface Questions {
  gallery: [{ words: string }, { name: string; heading: string; summary: string }[]];
  example: [{ name: string }, { rules: string; input: string }];
  analyse: [Text, { remarks: Remark[]; colours: [...Place, colour: string][] }];
  complete: [
    Text & { at: number },
    { place: Place; offers: { word: string; sort: string; detail: string; help: string }[] },
  ];
  hover: [Text & { at: number }, Hover | null];
  format: [Text, string | null];
  describe: [Text, Description];
  run: [
    Rules & { input: string },
    { output: string; isCut: boolean; hasFailed: boolean; problems: Problem[] },
  ];
  trace: [
    Rules & { input: string; case: number },
    {
      steps: { caption: string; board?: Board | null; sheet?: string | null }[];
      leftOut: number;
      cases: number;
    },
  ];
  generate: [Rules & { seed: number; isLargest: boolean }, string];
  test: [Text, { name: string; hasPassed: boolean; problems: Problem[]; details: string | null }[]];
  export: [Rules, string];
  grids: [Rules & { input: string }, { parts: string[]; grids: Grid[] }];
  position: [Rules & { moves: string[]; picks: number[] }, Position];
  think: [
    Rules & { moves: string[]; seed: number; milliseconds: number },
    { move: string; cells: number[] } | null,
  ];
  compare: [Rules & { games: number; playouts: number }, Comparison];
}

export type Ask = keyof Questions;
export type Question<A extends Ask> = Questions[A][0];
export type Answer<A extends Ask> = Questions[A][1];
export type Reply<T> = { value: T; problem?: never } | { problem: Problem; value?: never };

export interface Progress {
  done: number;
  /** 0 if it is not known. */
  total: number;
}

/** What a worker sends. One that is spent has grown large or has crashed. */
export type News = { progress: Progress } | { reply: Reply<unknown>; isSpent: boolean };
