import type { Command } from 'commander';
import { spellOutUnseen } from '../../domain/common/spell-out.js';

let printed = false;

/** Progress and errors, on standard error. Text from a test or a page cannot move the cursor, or repaint a verdict. */
export function tell(text: string): void {
  process.stderr.write(`${spellOutUnseen(text)}\n`);
}

/** For long work: tells how many events are done, every few seconds. */
export function progress(verb: string): (events: number) => void {
  let toldAt = performance.now();
  return (events) => {
    if (performance.now() - toldAt < 5_000) return;
    toldAt = performance.now();
    tell(`${verb} ${plural(events, 'event')} so far.`);
  };
}

/** The result of a command: the document with `--json`, else the lines. */
export function print(command: Command, document: object, lines: () => readonly string[]): void {
  const { json } = command.optsWithGlobals<{ json?: boolean }>();
  printed = true;
  process.stdout.write(`${spellOutUnseen(json ? JSON.stringify(document, null, 2) : lines().join('\n'))}\n`);
}

/** With `--json`, a command that has printed no result prints why. */
export function printFailure(command: Command, code: string, message: string): void {
  if (!printed && command.optsWithGlobals().json) print(command, { error: { code, message } }, () => []);
}

/** For users' text in a line of results, where a line break could pass for another result. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
