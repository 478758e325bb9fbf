import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { BoardView } from "../board/BoardView";
import { Badge } from "../board/Piece";
import { anySeed } from "../core/ask";
import type { Position, Rules } from "../core/protocol";
import { useAnswer } from "../core/useAnswer";
import { Status, Trouble } from "../parts/Status";
import type { Change, Work } from "../work/work";

const THINKING_MILLISECONDS = 700;
const ARROWS = new Map(
  Object.entries({ N: "↑", E: "→", S: "↓", W: "←", NE: "↗", SE: "↘", SW: "↙", NW: "↖" }),
);

interface Props {
  rules: Rules;
  work: Work;
  change: Change;
}

export function Play({ rules, work: { moves, computer }, change }: Props): JSX.Element {
  // What the person has done since the position last changed.
  const moment = useMemo(() => ({ seed: anySeed() }), [rules, moves]);
  const [doing, setDoing] = useState({ moment, picks: [] as number[], wantsHint: false });
  const { picks, wantsHint } = doing.moment === moment ? doing : { picks: [], wantsHint: false };

  const position = useAnswer("position", { ...rules, moves, picks });
  const [now, shown] = [position.fresh, position.latest?.answer];
  const machines = computer ?? shown?.players.slice(1).map(({ name }) => name) ?? [];
  const isPerson = (name: string | null): boolean =>
    shown?.players.some((own) => own.name === name && !machines.includes(name)) ?? false;
  // After a move that these rules refuse, the rest are kept until a person plays on.
  const isAutomatic = now?.turn != null && !isPerson(now.turn) && !now.objection;
  const thought = { ...rules, moves, seed: moment.seed, milliseconds: THINKING_MILLISECONDS };
  const thinking = useAnswer("think", isAutomatic || wantsHint ? thought : undefined);
  const hint = wantsHint ? thinking.fresh : undefined;

  const made = moves.slice(0, shown?.movers.length);
  const play = (move: string): void => change({ moves: [...made, move] });
  const due = now?.choice.move ?? (isAutomatic ? thinking.fresh?.move : undefined);
  useEffect(() => {
    if (due !== undefined) play(due);
  }, [due, moment]);

  if (!shown) return <Status job={position} doing="Setting up the game" />;
  const { choice, objection } = shown;
  const mayMove = isPerson(shown.turn) && !position.problem;
  const isWatched = !shown.players.some(({ name }) => isPerson(name));
  // If only the computer plays, a person takes over the move that is taken back.
  const lastOwn = shown.movers.findLastIndex(
    (name) => isPerson(name) || (isWatched && machines.includes(name)),
  );
  const undo = (): void =>
    change({
      moves: moves.slice(0, lastOwn),
      computer: machines.filter((name) => name !== shown.movers[lastOwn]),
    });
  const pick = (cell: number): void => {
    if (now && mayMove) setDoing({ moment, picks: [...choice.picks, cell], wantsHint });
  };
  const seat = (name: string, isMachine: boolean): void =>
    change({ computer: [...machines.filter((own) => own !== name), ...(isMachine ? [name] : [])] });

  return (
    <div
      class={isWatched ? "play watched" : "play"}
      aria-busy={position.isBusy || isAutomatic || due !== undefined}
    >
      <p class="state" role="status">
        {shown.passed.map((name) => `${name} has no move, and passes. `)}
        <b>{shown.state}</b>
        {hint && <span class="hint"> Try {hint.move}.</span>}
      </p>
      <Status job={position} doing="Finding the moves" />
      <BoardView
        board={shown.board}
        label="Board"
        legal={mayMove ? choice.next : []}
        picked={choice.picks}
        hinted={hint?.cells}
        onPick={pick}
      />
      {mayMove && choice.move === null && (
        <Buttons buttons={choice.buttons} play={(move) => now && play(move)} />
      )}
      {choice.refusal && <Trouble problem={choice.refusal} />}
      {objection && (
        <>
          <p class="row">
            These rules refuse move {made.length + 1}, so the game is shown before it.
            <button onClick={() => change({ moves: made })}>Play on from here</button>
          </p>
          <Trouble problem={objection} />
        </>
      )}
      <div class="row centred">
        <button disabled={lastOwn < 0} onClick={undo}>
          Undo
        </button>
        <button
          disabled={!mayMove}
          onClick={() => setDoing({ moment, picks: choice.picks, wantsHint: true })}
        >
          Hint
        </button>
        <button disabled={moves.length === 0} onClick={() => change({ moves: [] })}>
          New game
        </button>
      </div>
      <div class="row centred">
        {shown.players.map(({ name, colour }) => (
          <label key={name}>
            <Badge face={{ name, colour, text: "", isPlayers: true, kind: null, kinds: [] }} />
            {name}
            <select
              value={machines.includes(name) ? "computer" : "person"}
              onChange={(event) => seat(name, event.currentTarget.value === "computer")}
            >
              <option>person</option>
              <option>computer</option>
            </select>
          </label>
        ))}
      </div>
      {made.length > 0 && (
        <p class="moves" aria-label="Moves">
          {made.join(" ")}
        </p>
      )}
      <Status job={thinking} doing="Thinking" />
    </div>
  );
}

/** The moves that cells alone do not settle. */
function Buttons({
  buttons,
  play,
}: {
  buttons: Position["choice"]["buttons"];
  play: (move: string) => void;
}): JSX.Element | null {
  if (buttons.length === 0) return null;
  return (
    <div class="row centred" role="group" aria-label="Choose">
      {buttons.map(({ move, label, values }) => (
        <button key={move} class="primary" onClick={() => play(move)}>
          {ARROWS.get(values.join())} {label}
        </button>
      ))}
    </div>
  );
}
