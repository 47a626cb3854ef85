import type { EntryFragment, FrameFragment } from '../api/generated.js';

/** Which moment of the run the panes show. */
export interface Choice {
  /** The entry that a person chose, if any. */
  readonly chosen: number | null;
  /** The entry to bring into view: the chosen one, or else where the run went wrong. */
  readonly focus: number | null;
  readonly choose: (seq: number | null) => void;
}

/** What the screen pane shows from an entry on, until the next scene. */
export interface Scene {
  readonly seq: number;
  readonly frame: FrameFragment;
  /** Where an action was aimed. It is marked on the screen as it was before that action. */
  readonly aim: { readonly x: number; readonly y: number } | null;
}

export function scenesOf(entries: readonly EntryFragment[]): Scene[] {
  const scenes: Scene[] = [];
  for (const { seq, frame, command } of entries) {
    const last = scenes.at(-1);
    if (command?.coordinates && last) scenes.push({ seq, frame: last.frame, aim: command.coordinates });
    else if (frame && (frame.blob !== last?.frame.blob || last.aim)) scenes.push({ seq, frame, aim: null });
  }
  return scenes;
}

/** The place of the last item at or before an entry, or -1. */
export function indexAt(items: readonly { seq: number }[], seq: number): number {
  return items.findLastIndex((item) => item.seq <= seq);
}
