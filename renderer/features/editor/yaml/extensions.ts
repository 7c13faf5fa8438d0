import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, nextDiagnostic } from '@codemirror/lint';
import { search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import * as view from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Language } from '../../../../main/document/locale.ts';
import { styleNonce } from '../../../client/desktop.ts';

const GERMAN = {
  Find: 'Suchen',
  Replace: 'Ersetzen',
  next: 'weiter',
  previous: 'zurück',
  all: 'alle',
  'match case': 'Groß/klein',
  regexp: 'Muster',
  'by word': 'ganzes Wort',
  replace: 'ersetzen',
  'replace all': 'alle ersetzen',
  close: 'schließen',
  'Go to line': 'Zu Zeile',
  go: 'los',
  Completions: 'Vorschläge',
  'Control character': 'Steuerzeichen',
};

const HIGHLIGHTS = [
  { tag: tags.definition(tags.propertyName), color: 'var(--accent)' },
  { tag: [tags.lineComment, tags.separator, tags.punctuation], color: 'var(--muted)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.labelName, tags.typeName], color: 'var(--warning)' },
];

/** The rest of a wrapped line stays right of its start, or it would pass for a key of an outer map. */
function hangingIndents({ state, viewport }: view.EditorView): view.DecorationSet {
  const marks = [];
  for (let at = viewport.from; at <= viewport.to;) {
    const line = state.doc.lineAt(at);
    const style = `--hang: ${line.text.search(/[^ -]|$/) + 2}ch`;
    marks.push(view.Decoration.line({ attributes: { style } }).range(line.from));
    at = line.to + 1;
  }
  return view.Decoration.set(marks);
}

/** Tab is not bound, so that it leaves the editor as it leaves any other field. */
export function yamlExtensions(complete: CompletionSource): Extension {
  return [
    view.EditorView.cspNonce.of(styleNonce()),
    view.EditorView.lineWrapping,
    view.EditorView.decorations.of(hangingIndents),
    lintGutter(),
    view.lineNumbers(),
    view.highlightActiveLine(),
    view.highlightActiveLineGutter(),
    view.highlightSpecialChars(),
    history(),
    yaml(),
    bracketMatching(),
    syntaxHighlighting(HighlightStyle.define(HIGHLIGHTS)),
    search({ top: true }),
    autocompletion({ override: [complete], icons: false }),
    view.keymap.of([
      // The page starts the smoke test with it.
      ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ...historyKeymap,
      ...searchKeymap,
      { key: 'F8', run: nextDiagnostic },
    ]),
  ];
}

export function yamlWords(lang: Language): Extension {
  const label = lang === 'de' ? 'Der Prüfstand als YAML' : 'The rig as YAML';
  return [
    EditorState.phrases.of(lang === 'de' ? GERMAN : {}),
    view.EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
  ];
}
