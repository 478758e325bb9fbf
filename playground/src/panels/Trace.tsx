// Each change of the board in one case, and at the end what gave the answer.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { BoardView } from "../board/BoardView";
import type { Question } from "../core/protocol";
import { useAnswer } from "../core/useAnswer";
import { Status } from "../parts/Status";

export function Trace({ question }: { question: Question<"run"> }): JSX.Element {
  const [chosen, setChosen] = useState({ question, case: 1, step: Infinity });
  const view = chosen.question === question ? chosen : { question, case: 1, step: Infinity };
  const traced = useAnswer("trace", { ...question, case: view.case });
  const {
    steps = [],
    cases = 0,
    leftOut = 0,
  } = (traced.problem ? undefined : traced.latest?.answer) ?? {};
  const place = Math.min(view.step, steps.length - 1);
  const step = steps[place];
  const go = (to: number): void => setChosen({ ...view, step: to });

  return (
    <section class="panel" aria-label="Trace">
      <div class="row">
        <h2 class="grows">What gave it</h2>
        {cases > 1 && (
          <label>
            case
            <input
              type="number"
              min={1}
              max={cases}
              value={view.case}
              onChange={(event) =>
                setChosen({
                  question,
                  case: Math.min(
                    Math.max(Math.round(event.currentTarget.valueAsNumber) || 1, 1),
                    cases,
                  ),
                  step: Infinity,
                })
              }
            />
          </label>
        )}
      </div>
      <Status job={traced} doing="Tracing" />
      {steps.length > 1 && (
        <div class="row">
          <button disabled={place === 0} onClick={() => go(place - 1)}>
            Back
          </button>
          <input
            class="grows"
            type="range"
            aria-label="Step"
            max={steps.length - 1}
            value={place}
            onInput={(event) => go(event.currentTarget.valueAsNumber)}
          />
          <button disabled={place === steps.length - 1} onClick={() => go(place + 1)}>
            Next
          </button>
        </div>
      )}
      {step && (
        <p class="caption" role="status">
          {step.caption}
        </p>
      )}
      {step?.sheet ? (
        <img
          class="sheet"
          alt="The solution"
          src={`data:image/svg+xml,${encodeURIComponent(step.sheet)}`}
        />
      ) : (
        step?.board !== undefined && <BoardView board={step.board} label={step.caption} />
      )}
      {leftOut > 0 && <p class="quiet">{leftOut} further changes are not shown.</p>}
    </section>
  );
}
