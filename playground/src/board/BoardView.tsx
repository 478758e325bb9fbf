// A board of squares or hexagons, whose cells can be picked with a pointer or the arrow keys.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Board, Cell } from "../core/protocol";
import { hasFigures, Lettering, Piece } from "./Piece";

const HEXAGON = "M0 -.577L.5 -.289V.289L0 .577L-.5 .289V-.289Z";
const ARROWS = new Map<string, [number, number]>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);
/** A small board is not blown up beyond this many pixels for a cell. */
const LARGEST_CELL = 72;

interface Props {
  board: Board | null | undefined;
  label: string;
  legal?: number[];
  picked?: number[];
  hinted?: number[];
  /** Dragging picks each cell that is crossed. */
  isPainted?: boolean;
  onPick?: (cell: number) => void;
}

/** The nearest cell in a direction. One that is off to the side counts as further. */
function neighbour(cells: Cell[], from: Cell, [across, down]: [number, number]): Cell | undefined {
  const ahead = (cell: Cell): number => (cell.x - from.x) * across + (cell.y - from.y) * down;
  const aside = (cell: Cell): number =>
    Math.abs((cell.x - from.x) * down + (cell.y - from.y) * across);
  const distance = (cell: Cell): number => ahead(cell) + 2 * aside(cell);
  return cells
    .filter((cell) => ahead(cell) > 0.1)
    .sort((one, other) => distance(one) - distance(other))[0];
}

function extent({ cells, labels }: Board, axis: "x" | "y"): [start: number, length: number] {
  const ends = [
    ...cells.flatMap((cell) => [cell[axis] - 0.62, cell[axis] + 0.62]),
    ...labels.flatMap((label) => [label[axis] - 0.3, label[axis] + 0.3]),
  ];
  const start = Math.min(...ends);
  return [start, Math.max(...ends) - start];
}

export function BoardView({
  board,
  label,
  legal = [],
  picked = [],
  hinted = [],
  isPainted,
  onPick,
}: Props): JSX.Element {
  const svg = useRef<SVGSVGElement>(null);
  const [focused, setFocused] = useState<number>();
  if (!board) return <p class="quiet">This board is too large to draw.</p>;

  const { cells, faces, labels, isHex } = board;
  const byIndex = new Map(cells.map((cell) => [cell.index, cell]));
  const sets = { legal, picked, hinted, marked: board.marked, area: board.area };
  const states = Object.entries(sets).map(([name, own]) => [name, new Set(own)] as const);
  const entry = byIndex.get(focused ?? legal[0] ?? -1) ?? cells[0];
  const isChequered = !isHex && faces.some(hasFigures);
  const [[left, width], [top, height]] = [extent(board, "x"), extent(board, "y")];

  const onKey = (event: KeyboardEvent, cell: Cell): void => {
    const way = ARROWS.get(event.key);
    if (way)
      svg.current
        ?.querySelector<SVGElement>(`[data-index="${neighbour(cells, cell, way)?.index ?? -1}"]`)
        ?.focus();
    else if (event.key === "Enter" || event.key === " ") onPick?.(cell.index);
    else return;
    event.preventDefault();
  };
  const onDrag = (event: PointerEvent): void => {
    const under = document
      .elementFromPoint(event.clientX, event.clientY)
      ?.closest<SVGElement>(".cell");
    if (event.buttons === 1 && under && svg.current?.contains(under))
      onPick?.(Number(under.dataset.index));
  };

  const drawn = (cell: Cell): JSX.Element => {
    const face = faces[cell.face];
    const own = states.flatMap(([name, set]) => (set.has(cell.index) ? [name] : []));
    const isBare = !face?.colour && !face?.text;
    const isDark = isChequered && Math.round(cell.x + cell.y) % 2 === 0;
    const controls = onPick && {
      role: "button" as const,
      tabindex: cell === entry ? 0 : -1,
      "aria-label": [cell.name, face?.colour ? face.name : face?.text || face?.name, ...own]
        .filter(Boolean)
        .join(", "),
      onClick: (): void => onPick(cell.index),
      onFocus: (): void => setFocused(cell.index),
      onKeyDown: (event: KeyboardEvent): void => onKey(event, cell),
    };
    const side = Math.min(cell.width, cell.height);
    return (
      <g
        key={cell.index}
        class={["cell", ...own, isDark ? "dark" : ""].join(" ")}
        data-index={cell.index}
        data-cell={cell.name}
        transform={`translate(${cell.x} ${cell.y})`}
        {...controls}
      >
        {isHex ? (
          <path class="ground" d={HEXAGON} />
        ) : (
          <rect
            class="ground"
            x={-cell.width / 2}
            y={-cell.height / 2}
            width={cell.width}
            height={cell.height}
          />
        )}
        {face && !isBare && (
          <g transform={side < 1 ? `scale(${cell.width * 1.15} ${cell.height * 1.15})` : undefined}>
            <Piece face={face} />
          </g>
        )}
        {labels.length === 0 && (
          <g transform="translate(-0.36 -0.39)">
            <Lettering text={cell.name} size={0.19} />
          </g>
        )}
        {own.includes("legal") && (
          <circle
            class={isBare ? "spot" : "ring"}
            r={(isBare ? 0.12 : 0.45) * Math.max(side, 0.6)}
          />
        )}
        {onPick && <circle class="focus" r={0.47 * side} />}
      </g>
    );
  };

  return (
    <svg
      ref={svg}
      class={isPainted ? "board painted" : "board"}
      role={onPick ? "group" : "img"}
      aria-label={label}
      viewBox={`${left} ${top} ${width} ${height}`}
      style={{ maxWidth: `${width * LARGEST_CELL}px` }}
      onPointerDown={isPainted ? onDrag : undefined}
      onPointerMove={isPainted ? onDrag : undefined}
    >
      {labels.map(({ x, y, text }) => (
        <g aria-hidden="true" transform={`translate(${x} ${y})`}>
          <Lettering
            class="label"
            text={text}
            size={Math.min(0.034 * Math.max(width, height), 0.5, 1.1 / text.length)}
          />
        </g>
      ))}
      {cells.map(drawn)}
      {board.lines?.map((ends) => {
        const [from, to] = ends.map((end) => byIndex.get(end));
        return <line class="match" x1={from?.x} y1={from?.y} x2={to?.x} y2={to?.y} />;
      })}
      {board.dotted?.map((index) => (
        <circle class="dot" cx={byIndex.get(index)?.x} cy={byIndex.get(index)?.y} r={0.14} />
      ))}
    </svg>
  );
}
