// Shows in CodeMirror what the core says of the rules.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { indentService } from "@codemirror/language";
import { setDiagnostics, type Action, type Diagnostic } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  hoverTooltip,
  ViewPlugin,
  type DecorationSet,
  type ViewUpdate,
} from "@codemirror/view";
import { ask } from "../core/ask";
import type { Hover, Remark } from "../core/protocol";

const TYPING_MILLISECONDS = 60;
const WORD = /^[\p{L}\p{N}_]*$/u;

const recolour = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { changes, effects }) =>
    effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function diagnostic({ place: [from, to], severity, text, fix }: Remark): Diagnostic {
  const action = ([name, insert]: [string, string]): Action => ({
    name: name.replaceAll("`", ""),
    apply: (view, from, to) => view.dispatch({ changes: { from, to, insert } }),
  });
  return {
    from,
    to,
    severity,
    message: text,
    renderMessage: () => prose(text),
    actions: fix ? [action(fix)] : [],
  };
}

class Analyser {
  private control = new AbortController();

  constructor(private view: EditorView) {
    void this.analyse(this.control.signal);
  }

  update({ docChanged }: ViewUpdate): void {
    if (!docChanged) return;
    this.control.abort();
    const { signal } = (this.control = new AbortController());
    setTimeout(() => void this.analyse(signal), TYPING_MILLISECONDS);
  }

  destroy(): void {
    this.control.abort();
  }

  private async analyse(signal: AbortSignal): Promise<void> {
    const { value } = await ask("analyse", { rules: this.view.state.doc.toString() }, signal);
    if (!value) return;
    const marks = value.colours.map(([from, to, colour]) =>
      Decoration.mark({ class: `is-${colour}` }).range(from, to),
    );
    const remarks = setDiagnostics(this.view.state, value.remarks.map(diagnostic));
    this.view.dispatch(remarks, { effects: recolour.of(Decoration.set(marks)) });
  }
}

export const analysis = [colours, ViewPlugin.fromClass(Analyser)];

function element(tag: string, ...contents: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...contents);
  return made;
}

/** Sentences with code in backticks. */
function prose(text: string): HTMLElement {
  return element(
    "p",
    ...text.split("`").map((part, at) => (at % 2 ? element("code", part) : part)),
  );
}

export async function completions(context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*|[^.\d]\./u)) return null;
  const control = new AbortController();
  const aborted = new Promise<{ value?: never }>((resolve) => {
    context.addEventListener("abort", () => {
      control.abort();
      resolve({});
    });
  });
  const question = { rules: context.state.doc.toString(), at: context.pos };
  const { value } = await Promise.race([ask("complete", question, control.signal), aborted]);
  if (!value) return null;
  const options = value.offers.map(({ word, sort, detail, help }): Completion => {
    const boost = sort === "local" ? 2 : sort === "built-in" || sort === "keyword" ? 0 : 1;
    return { label: word, detail, boost, info: help ? (): HTMLElement => prose(help) : undefined };
  });
  return { from: value.place[0], options, validFor: WORD };
}

function card({ code, notes, drawing }: Hover): HTMLElement {
  const dom = element(
    "div",
    element("pre", code),
    ...notes.map(prose),
    drawing ? element("pre", drawing) : "",
  );
  dom.className = "hover";
  return dom;
}

/** Only the latest hover is worth an answer. */
let hovering = new AbortController();

export const hover = hoverTooltip(async (view, at) => {
  hovering.abort();
  hovering = new AbortController();
  const { value } = await ask("hover", { rules: view.state.doc.toString(), at }, hovering.signal);
  return value
    ? { pos: value.place[0], end: value.place[1], create: () => ({ dom: card(value) }) }
    : null;
});

export function format(view: EditorView): boolean {
  const { doc } = view.state;
  void ask("format", { rules: doc.toString() }).then(({ value }) => {
    if (!value || view.state.doc !== doc || value === doc.toString()) return;
    const anchor = Math.min(view.state.selection.main.head, value.length);
    view.dispatch({ changes: { from: 0, to: doc.length, insert: value }, selection: { anchor } });
  });
  return true;
}

/** A line is indented as the one before it, but for the brackets that open and close round it. */
export const indentation = indentService.of((context, at) => {
  const { text } = context.lineAt(context.simulatedBreak === at ? at : Math.max(at - 1, 0), -1);
  const steps =
    Number(/[{([]\s*$/.test(text)) - Number(/^\s*[})\]]/.test(context.textAfterPos(at)));
  return Math.max(text.search(/\S|$/) + steps * context.unit, 0);
});
