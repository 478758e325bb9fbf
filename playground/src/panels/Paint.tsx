// The grids of the input, whose cells are replaced by clicking or dragging.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { BoardView } from "../board/BoardView";
import { Badge } from "../board/Piece";
import type { Face, Rules } from "../core/protocol";
import { useAnswer } from "../core/useAnswer";
import { Status } from "../parts/Status";
import type { Change } from "../work/work";

const MOST_BRUSHES = 16;

function lettered(text: string): Face {
  return { name: "", text, colour: null, isPlayers: false, kind: null, kinds: [] };
}

export function Paint({
  rules,
  input,
  change,
}: {
  rules: Rules;
  input: string;
  change: Change;
}): JSX.Element {
  // The input is cut up again only if something other than painting has changed it.
  const canvas = useRef<{ source: string; painted: string; parts?: string[] }>({
    source: input,
    painted: input,
  });
  if (canvas.current.painted !== input) canvas.current = { source: input, painted: input };
  const cut = useAnswer("grids", { ...rules, input: canvas.current.source });
  const [chosenGrid, setGrid] = useState(0);
  const [chosenBrush, setBrush] = useState<string>();
  if (!cut.fresh) return <Status job={cut} doing="Reading the input" />;

  const { grids } = cut.fresh;
  const grid = grids[chosenGrid] ?? grids[0];
  if (!grid)
    return (
      <p class="quiet">This input has no grid to paint, or only ones of more than 4,096 cells.</p>
    );
  const parts = (canvas.current.parts ??= [...cut.fresh.parts]);
  const texts = grid.board.cells.map(({ index }) => parts[grid.first + 2 * index] ?? "");
  const given = grid.board.cells.map(({ index }) => cut.fresh?.parts[grid.first + 2 * index] ?? "");
  const pieces = new Map(grid.brushes.map(({ text, face }) => [text, face]));
  const faceOf = (text: string): Face => pieces.get(text) ?? lettered(text);
  const others = [...new Set([...given, ...texts, ...grid.choices])].sort((one, other) =>
    one.localeCompare(other, "en", { numeric: true }),
  );
  const brushes = [...new Set([...pieces.keys(), ...others])].slice(
    0,
    Math.max(MOST_BRUSHES, pieces.size),
  );
  const brush = chosenBrush ?? brushes[1] ?? brushes[0] ?? "";
  const board = {
    ...grid.board,
    faces: texts.map(faceOf),
    cells: grid.board.cells.map((cell, face) => ({ ...cell, face })),
  };

  const paint = (cell: number): void => {
    const place = grid.first + 2 * cell;
    if (brush === "" || parts[place] === brush) return;
    parts[place] = brush;
    canvas.current.painted = parts.join("");
    change({ input: canvas.current.painted });
  };

  return (
    <div class="panel">
      <div class="row" role="group" aria-label="Brushes">
        {grids.length > 1 && (
          <select
            aria-label="Grid"
            value={chosenGrid}
            onChange={(event) => setGrid(Number(event.currentTarget.value))}
          >
            {grids.map(({ name }, place) => (
              <option value={place}>{name}</option>
            ))}
          </select>
        )}
        {brushes.map((text) => (
          <button key={text} aria-pressed={text === brush} onClick={() => setBrush(text)}>
            {faceOf(text).colour ? (
              <>
                <Badge face={faceOf(text)} /> {faceOf(text).name}
              </>
            ) : (
              `${faceOf(text).name} ${text}`
            )}
          </button>
        ))}
        <label>
          Brush
          <input
            class="brush"
            value={brush}
            onInput={(event) => setBrush(event.currentTarget.value.replace(/\s/g, ""))}
          />
        </label>
      </div>
      <BoardView board={board} label="Input grid" isPainted onPick={paint} />
    </div>
  );
}
