// One piece, drawn round the origin in a cell of side 1.

import type { JSX } from "preact";
import type { Face } from "../core/protocol";

const FIGURES = new Map(
  Object.entries({ king: "♚", queen: "♛", rook: "♜", bishop: "♝", knight: "♞", pawn: "♟" }),
);
/** Keeps a figure from being drawn as an emoji. */
const AS_TEXT = "\uFE0E";

/** Kinds are drawn as figures if most of them are named after one. Otherwise they are stones. */
export function hasFigures({ kinds }: Face): boolean {
  return 2 * kinds.filter((kind) => FIGURES.has(kind)).length > kinds.length;
}

function isLight(colour: string): boolean {
  return parseInt(colour.slice(3, 5), 16) > 0xb0;
}

interface LetteringProps {
  class?: string;
  style?: { fill: string };
  text: string;
  /** In cells. */
  size: number;
}

/** Browsers misplace or enlarge a font of under a pixel, so text is drawn large and scaled down. */
export function Lettering({ text, size, ...more }: LetteringProps): JSX.Element {
  return (
    <text transform={`scale(${size / 100})`} font-size={100} {...more}>
      {text}
    </text>
  );
}

function Letters({ text, ink }: { text: string; ink?: string }): JSX.Element {
  return <Lettering class={ink} text={text} size={Math.min(0.5, 1.3 / text.length)} />;
}

export function Piece({ face }: { face: Face }): JSX.Element {
  const { text, colour, isPlayers, kind, kinds } = face;
  if (!colour) return <Letters text={text} />;
  const ink = isLight(colour) ? "on-light" : "on-dark";
  const figure = FIGURES.get(kinds[kind ?? -1] ?? "");
  if (figure && hasFigures(face)) {
    return (
      <Lettering
        class={`figure ${ink}`}
        style={{ fill: colour }}
        text={figure + AS_TEXT}
        size={0.9}
      />
    );
  }
  if (!isPlayers) {
    return (
      <>
        <rect class="tile" x={-0.39} y={-0.39} width={0.78} height={0.78} rx={0.12} fill={colour} />
        <Letters text={text} ink={ink} />
      </>
    );
  }
  return (
    <>
      <circle class={`stone ${ink}`} r={0.41} fill={colour} />
      {kind ? <Letters text={figure ? figure + AS_TEXT : text} ink={ink} /> : null}
    </>
  );
}

/** A piece by itself, beside some text. */
export function Badge({ face }: { face: Face }): JSX.Element {
  return (
    <svg class="badge" viewBox="-0.5 -0.5 1 1" aria-hidden="true">
      <Piece face={face} />
    </svg>
  );
}
