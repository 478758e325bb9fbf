// How work is going, and what went wrong.

import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Place, Problem } from "../core/protocol";
import type { Job } from "../core/useAnswer";

/** Selects a place in the editor. */
export const Reveal = createContext<(place: Place) => void>(() => undefined);

export function Trouble({ problem: { drawn, place } }: { problem: Problem }): JSX.Element {
  const reveal = useContext(Reveal);
  return (
    <div class={drawn.startsWith("warning") ? "trouble warning" : "trouble"} role="alert">
      <pre tabIndex={0}>{drawn}</pre>
      {place && <button onClick={() => reveal(place)}>Show the rule</button>}
    </div>
  );
}

/** The bar for work in progress appears only after a moment. */
export function Status({ job, doing }: { job: Job; doing: string }): JSX.Element | null {
  const { progress } = job;
  if (job.problem) return <Trouble problem={job.problem} />;
  if (job.isStopped) {
    return (
      <p class="row" role="status">
        <span class="quiet">{doing}: stopped.</span>
        <button onClick={job.retry}>Start again</button>
      </p>
    );
  }
  if (!job.isBusy) return null;
  return (
    <div class="busy" role="status">
      <span>{doing}</span>
      {progress?.total ? (
        <progress aria-label={doing} value={progress.done} max={progress.total} />
      ) : (
        <progress aria-label={doing} />
      )}
      <button onClick={job.stop}>Stop</button>
    </div>
  );
}
