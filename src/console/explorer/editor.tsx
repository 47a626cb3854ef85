import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { STYLE_NONCE } from '../ui/theme.js';

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--plum)' },
  { tag: [tags.string, tags.special(tags.name)], color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: 'var(--warn)' },
  { tag: [tags.propertyName, tags.variableName], color: 'var(--info)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

interface EditorProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  /** For Control and Enter. */
  readonly onRun: () => void;
  readonly language?: Extension;
}

export function Editor({ label, value, onChange, onRun, language }: EditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [changed, run] = [useEffectEvent(onChange), useEffectEvent(onRun)];
  useEffect(() => {
    const extensions = [
      basicSetup,
      language ?? [],
      syntaxHighlighting(COLOURS),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(STYLE_NONCE),
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      Prec.highest(keymap.of([{ key: 'Mod-Enter', run: () => (run(), true) }])),
    ];
    const editor = (view.current = new EditorView({ parent: parent.current!, extensions }));
    return () => editor.destroy();
  }, [label, language]);
  useEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== value) view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value, language]);
  return <div className="editor" ref={parent} />;
}
