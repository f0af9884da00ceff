// CodeMirror, set up for Python. It is a script of its own, which only a page with an editor loads.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { make } from "./elements.js";

const INDENT = "    ";
const UNTIL_ANOTHER_KEY = 2 ** 31; // In milliseconds. CodeMirror ends a timed tab-focus mode at the next key.
const KEYS = "Esc, then Tab, to leave";

// Each colour has a contrast of at least 4.5 to 1 against the editor, and against a marked line.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "light-dark(#7a1fa2, #d9a7f5)" },
  { tag: [tags.string, tags.escape], color: "light-dark(#0b6125, #8fd99f)" },
  { tag: tags.number, color: "light-dark(#8f3c00, #ffb877)" },
  { tag: tags.comment, color: "light-dark(#595959, #b4b4b4)", fontStyle: "italic" },
  {
    tag: [tags.meta, tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "light-dark(#00548a, #7cc4f5)",
  },
]);

// The sizes are those of `.editor > .source` in site.css, so that nothing moves when this takes over.
const theme = EditorView.theme({
  "&": {
    containerType: "inline-size",
    border: "1px solid var(--jp-border-color2)",
    background: "color-mix(in srgb, var(--jp-layout-color2) 45%, var(--jp-layout-color0))",
  },
  "&.cm-focused": { outline: "2px solid var(--jp-content-link-color)" },
  ".cm-scroller": { font: "13px/1.45 ui-monospace, monospace", background: "inherit" },
  ".cm-content": { padding: "6px 0", caretColor: "currentColor" },
  ".cm-line": { padding: "0 10px 0 4px" },
  ".cm-gutters": { border: "none", background: "inherit", color: "var(--jp-ui-font-color2)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "28px", padding: "0 6px 0 2px" },
  ".cm-mistaken, .cm-mistake": { background: "#d55e0024", boxShadow: "inset 3px 0 #d55e00" },
  ".cm-mistaken": { textDecoration: "underline wavy #d55e00", textDecorationSkipInk: "none" },
  ".cm-mistake": { padding: "4px 10px", fontFamily: "system-ui, sans-serif", whiteSpace: "pre-wrap" },
  ".cm-mistake > div": { maxWidth: "calc(100cqw - 50px)", overflowWrap: "anywhere" },
  ".cm-keys": { position: "absolute", right: 0, bottom: "100%", font: "12px/2 system-ui, sans-serif", visibility: "hidden" },
  "&.cm-focused .cm-keys": { visibility: "visible" },
});

class Words extends WidgetType {
  constructor(words) {
    super();
    this.words = words;
  }

  toDOM() {
    return make("div", { className: "cm-mistake" }, make("div", {}, this.words));
  }
}

function marksFor(doc, { line, words }) {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  const marks = [Decoration.line({ class: "cm-mistaken" }).range(from)];
  if (words) marks.push(Decoration.widget({ widget: new Words(words), block: true, side: 1 }).range(to));
  return Decoration.set(marks, true);
}

// A mark moves with its line, and goes when that line is changed.
const marking = StateEffect.define();
const marked = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes, startState, newDoc }) {
    const asked = effects.find((effect) => effect.is(marking));
    if (asked) return asked.value ? marksFor(newDoc, asked.value) : Decoration.none;
    if (!marks.size) return marks;
    const { from, to } = startState.doc.lineAt(marks.iter().from);
    return changes.touchesRange(from, to) ? Decoration.none : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

// Someone who is only tabbing down the page passes through, and changes nothing.
const tabbing = EditorView.domEventObservers({
  focus: (_, view) => view.setTabFocusMode(UNTIL_ANOTHER_KEY),
  keyup: ({ key }, view) => key === "Escape" && view.setTabFocusMode(UNTIL_ANOTHER_KEY),
  pointerup: (_, view) => view.setTabFocusMode(false),
  beforeinput: (_, view) => view.setTabFocusMode(false),
});

let editors = 0;

// Makes an editor, whose `dom` the caller puts in the page. `onChange` is called for the reader's changes, and not for
// those made by setting `text`.
function create({ text = "", label = "Python", readOnly = false, onChange = () => {}, onRun = () => {} }) {
  const keys = make("small", { className: "cm-keys", id: `editor-keys-${++editors}` }, KEYS);
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: text,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(colours),
      theme,
      lineNumbers(),
      bracketMatching(),
      indentUnit.of(INDENT),
      indentOnInput(),
      history(),
      marked,
      tabbing,
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": keys.id, tabindex: "0" }),
      keymap.of([
        ...["Shift-Enter", "Ctrl-Enter", "Meta-Enter"].map((key) => ({ key, run })),
        { key: "Tab", run: indentMore, shift: indentLess },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote))) onChange(state.doc.toString());
      }),
    ],
  });
  view.dom.append(keys);
  return {
    dom: view.dom,
    get text() {
      return view.state.doc.toString();
    },
    set text(insert) {
      if (insert === this.text) return;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: Transaction.remote.of(true) });
    },
    // Takes `{ line, words }`, counting lines from 1, or null for no mark.
    mark: (mistake) => view.dispatch({ effects: marking.of(mistake) }),
    focus: () => view.focus(),
  };
}

globalThis.vehicleEditor = { create };
