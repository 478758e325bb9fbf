import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Place } from "../core/protocol";
import { analysis, completions, format, hover, indentation } from "./language";

interface Props {
  /** The text that it starts with. */
  text: string;
  revealed?: { place: Place };
  onEdit: (text: string) => void;
}

export function Editor({ text, revealed, onEdit }: Props): JSX.Element {
  const [parent, view] = [useRef<HTMLDivElement>(null), useRef<EditorView | undefined>(undefined)];
  useEffect(() => {
    const keys = [
      closeBracketsKeymap,
      defaultKeymap,
      historyKeymap,
      searchKeymap,
      lintKeymap,
      indentWithTab,
    ];
    const languageData = {
      commentTokens: { line: "#" },
      closeBrackets: { brackets: ["(", "[", '"'] },
      indentOnInput: /^\s*\}$/,
    };
    const extensions = [
      [lineNumbers(), history(), bracketMatching(), closeBrackets(), EditorView.lineWrapping],
      [
        analysis,
        hover,
        indentation,
        indentOnInput(),
        indentUnit.of("    "),
        autocompletion({ override: [completions], icons: false }),
      ],
      keymap.of([{ key: "Shift-Alt-f", run: format }, ...keys.flat()]),
      EditorState.languageData.of(() => [languageData]),
      EditorView.contentAttributes.of({ "aria-label": "Rules", "aria-describedby": "editor-keys" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit(update.state.doc.toString());
      }),
    ];
    view.current = new EditorView({ doc: text, extensions, parent: parent.current ?? undefined });
    return (): void => view.current?.destroy();
  }, []);
  useEffect(() => {
    if (!revealed || !view.current) return;
    const { length } = view.current.state.doc;
    const [head, anchor] = revealed.place;
    view.current.dispatch({
      selection: { anchor: Math.min(anchor, length), head: Math.min(head, length) },
      scrollIntoView: true,
    });
    view.current.focus();
  }, [revealed]);
  return (
    <section class="editor" aria-label="Editor">
      <div ref={parent} />
      <footer>
        <span id="editor-keys">
          Ctrl+Space completes · F8 finds a problem · Esc, then Tab, leaves
        </span>
        <button onClick={() => view.current && format(view.current)}>Format</button>
      </footer>
    </section>
  );
}
