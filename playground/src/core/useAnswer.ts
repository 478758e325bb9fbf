import { useEffect, useState } from "preact/hooks";
import { ask } from "./ask";
import type { Answer, Ask, Problem, Progress, Question } from "./protocol";

export interface Job {
  isBusy: boolean;
  isStopped: boolean;
  progress?: Progress;
  /** Why the present question has no answer. */
  problem?: Problem;
  stop: () => void;
  retry: () => void;
}

export interface Answered<A extends Ask> extends Job {
  /** The answer to the present question. */
  fresh?: Answer<A>;
  /** The latest answer, which stays on show while the next is worked out. */
  latest?: { question: Question<A>; answer: Answer<A> };
}

interface State<A extends Ask> {
  /** The question that was last answered, refused or stopped. */
  key?: string;
  end?: "answered" | "stopped" | Problem;
  latest?: Answered<A>["latest"];
}

/** Asks again whenever the question changes, once it has rested for `delay` milliseconds. */
export function useAnswer<A extends Ask>(
  what: A,
  question: Question<A> | undefined,
  delay = 0,
): Answered<A> {
  const key = question && JSON.stringify(question);
  const [state, setState] = useState<State<A>>({});
  const [progress, setProgress] = useState<Progress>();
  const end = key === state.key ? state.end : undefined;
  const isBusy = key !== undefined && end === undefined;

  useEffect(() => {
    if (!question || !isBusy) return;
    const control = new AbortController();
    const work = async (): Promise<void> => {
      const reply = await ask(what, question, control.signal, setProgress);
      if (reply.problem) setState(({ latest }) => ({ key, end: reply.problem, latest }));
      else setState({ key, end: "answered", latest: { question, answer: reply.value } });
    };
    const timer = setTimeout(() => void work(), state.latest ? delay : 0);
    return (): void => {
      clearTimeout(timer);
      control.abort();
      setProgress(undefined);
    };
  }, [key, isBusy]);

  return {
    isBusy,
    isStopped: end === "stopped",
    progress,
    problem: typeof end === "object" ? end : undefined,
    fresh: end === "answered" ? state.latest?.answer : undefined,
    latest: state.latest,
    stop: () => setState(({ latest }) => ({ key, end: "stopped", latest })),
    retry: () => setState(({ latest }) => ({ latest })),
  };
}

/** For work that a button starts. `use` gets the answer. */
export function useTask<A extends Ask>(
  what: A,
  use: (answer: Answer<A>) => void,
): [Job, (question: Question<A>) => void] {
  const [question, setQuestion] = useState<Question<A>>();
  const job = useAnswer(what, question);
  useEffect(() => {
    if (job.fresh === undefined) return;
    setQuestion(undefined);
    use(job.fresh);
  }, [job.fresh]);
  const start = (own: Question<A>): void => {
    job.retry();
    setQuestion(own);
  };
  return [{ ...job, stop: () => setQuestion(undefined) }, start];
}
