// The rules as they are written, against the same with the options that have been changed.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { BoardView } from "../board/BoardView";
import type { Comparison, Control, Figure, Rules } from "../core/protocol";
import { useAnswer } from "../core/useAnswer";
import { Status } from "../parts/Status";

const TRIALS = [
  { title: "2,000 random games", games: 2000, playouts: 0 },
  { title: "50,000 random games", games: 50_000, playouts: 0 },
  { title: "100 games of the computer", games: 100, playouts: 200 },
] as const;
const TYPING_MILLISECONDS = 300;

export function Compare({ rules, controls }: { rules: Rules; controls: Control[] }): JSX.Element {
  const [trial, setTrial] = useState(0);
  const { games, playouts } = TRIALS[trial] ?? TRIALS[0];
  const isVariant = Object.keys(rules.options).length > 0;
  const compared = useAnswer(
    "compare",
    isVariant ? { ...rules, games, playouts } : undefined,
    TYPING_MILLISECONDS,
  );
  if (!isVariant) {
    const advice =
      controls.length > 0
        ? "Change an option above"
        : "Declare an option in the rules and change it here";
    return <p class="quiet">{advice}, to see what that does to the game.</p>;
  }
  const { question, answer } = compared.latest ?? {};
  const changed = Object.entries(question?.options ?? {});
  const asWritten = changed.map(([name]) => [
    name,
    controls.find((own) => own.name === name)?.value,
  ]);
  const sides = [asWritten, changed].map((side) =>
    side.map((setting) => setting.join(" = ")).join(", "),
  );
  return (
    <>
      <label>
        Under each, play
        <select value={trial} onChange={(event) => setTrial(Number(event.currentTarget.value))}>
          {TRIALS.map(({ title }, place) => (
            <option value={place}>{title}</option>
          ))}
        </select>
      </label>
      <Status job={compared} doing="Playing both variants" />
      {answer && (
        <div class={compared.fresh ? "panel" : "panel stale"}>
          <h2>{answer.verdict}</h2>
          <Chart figures={answer.figures} sides={sides} />
          <Parting comparison={answer} sides={sides} />
        </div>
      )}
    </>
  );
}

const percent = (share: number): string => `${100 * share}%`;

function Chart({ figures, sides }: { figures: Figure[]; sides: string[] }): JSX.Element {
  return (
    <figure class="chart" aria-label="Chart">
      <figcaption class="row">
        {sides.map((side, place) => (
          <span class={`key side-${place}`}>{side}</span>
        ))}
        <span class="quiet">with 95% intervals</span>
      </figcaption>
      <table>
        {figures.map(({ name, shown, shares, differs }) => (
          <tbody key={name} class={differs ? "differs" : ""}>
            {shown.map((text, side) => {
              const [low, share, high] = shares?.[side] ?? [];
              return (
                <tr>
                  {side === 0 && (
                    <th scope="rowgroup" rowSpan={2}>
                      {name}
                    </th>
                  )}
                  <td class="track">
                    {share !== undefined && low !== undefined && high !== undefined && (
                      <>
                        <div class={`bar side-${side}`} style={{ width: percent(share) }} />
                        <div
                          class="interval"
                          style={{ left: percent(low), width: percent(high - low) }}
                        />
                      </>
                    )}
                  </td>
                  <td>
                    <span class={`key side-${side}`} title={sides[side]}>
                      {text}
                    </span>
                  </td>
                </tr>
              );
            })}
          </tbody>
        ))}
      </table>
    </figure>
  );
}

function Parting({
  comparison: { disagreement, tried },
  sides,
}: {
  comparison: Comparison;
  sides: string[];
}): JSX.Element {
  if (!disagreement) return <p>They agree on every move of {tried} random games.</p>;
  const { moves, views, boards } = disagreement;
  const isOneBoard = JSON.stringify(boards[0]) === JSON.stringify(boards[1]);
  return (
    <section class="panel" aria-label="Disagreement">
      <h2>
        {moves.length === 0
          ? "They disagree from the start"
          : `They disagree after move ${moves.length}`}
      </h2>
      {moves.length > 0 && <p class="moves">{moves.join(" ")}</p>}
      {views.map((view, side) => (
        <p class={`key side-${side}`}>
          {sides[side]}: <b>{view}</b>
        </p>
      ))}
      <div class="boards">
        {boards.slice(0, isOneBoard ? 1 : 2).map((board, side) => (
          <BoardView board={board} label={`The board with ${sides[side] ?? ""}`} />
        ))}
      </div>
    </section>
  );
}
