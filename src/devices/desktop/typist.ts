import type { SecretGrant } from '../../domain/devices/device.js';
import { programName } from '../../domain/secrets/secrets.js';
import { SECRET_PLACEHOLDER, secretsNamedIn } from '../../domain/wording/placeholders.js';
import { ActionFailed } from '../action-failed.js';
import type { SecretKeeper } from '../secret-keeper.js';
import type { Eyes, Patience } from './eyes.js';
import { assertRunning } from './hands.js';
import type { SecretMarks } from './secret-marks.js';
import type { Clipboard, Desktop, ForegroundWindow } from './systems/desktop.js';

const BEFORE_SECRET: Patience = { quietMs: 200, untouchedMs: 200, longestMs: 2000 };
const AFTER_SECRET: Patience = { quietMs: 400, untouchedMs: 1500, longestMs: 3000 };

function refuse(message: string): never {
  throw new ActionFailed('unsupported', message);
}

/** Types text, and each secret in it only into a program that the secret names. */
export class Typist {
  private injected = new Set<string>();

  constructor(
    private readonly desktop: Desktop,
    private readonly eyes: Eyes,
    private readonly marks: SecretMarks,
    private readonly keeper: SecretKeeper,
  ) {}

  /** The secrets that have gone in since this was last asked. */
  takeInjected(): string[] {
    const injected = [...this.injected];
    this.injected = new Set();
    return injected;
  }

  async type(written: string, grants: readonly SecretGrant[], signal: AbortSignal): Promise<void> {
    const text = written.replace(/\r\n?/g, '\n');
    if (/[^\P{Cc}\t\n]|\p{Cs}/u.test(text)) refuse('The text has control characters, which cannot be typed.');
    const grantOf = (name: string): SecretGrant =>
      grants.find((grant) => grant.name === name) ?? refuse(`The secret ${name} was not given to the desktop.`);
    // Before any key, so that a refusal leaves nothing half typed.
    for (const name of secretsNamedIn(text)) await this.admit(grantOf(name));
    for (const [index, piece] of text.split(SECRET_PLACEHOLDER).entries()) {
      if (piece === '') continue;
      await this.endSecret();
      if (index % 2 === 1) await this.typeSecret(grantOf(piece.toLowerCase()), signal);
      else await this.desktop.type(piece, () => assertRunning(signal), false);
    }
  }

  /** For before any other input, whose changes to the screen are not the secret's. */
  async endSecret(): Promise<void> {
    if (this.marks.isTyping) this.marks.end(await this.eyes.glance());
  }

  /** Typing uses no clipboard, but a key or a menu can copy what was typed. True if it had. */
  async takeSecretOff(clipboard: Clipboard): Promise<boolean> {
    if (!this.keeper.isExposed && this.marks.isEmpty) return false;
    const text = await this.desktop.readClipboard(clipboard);
    if (text !== null && this.keeper.onScreen.find(text).length === 0) return false;
    await this.desktop.clearClipboard(clipboard);
    return true;
  }

  private async admit({ name, value, programs = [] }: SecretGrant): Promise<ForegroundWindow> {
    if (/[\t\r\n]/.test(value)) refuse(`The secret ${name} has a tab or a line break, which would move the focus.`);
    const window = await this.desktop.foreground();
    const names = window?.programNames.map(programName) ?? [];
    if (names.some((found) => programs.includes(found))) return window!;
    const found = names[0] ?? 'a window whose program is unknown';
    return refuse(
      programs.length > 0
        ? `The secret ${name} may go only to ${programs.join(', ')}, and not to ${found}.`
        : `The secret ${name} names no desktop program, so it may not go to ${found}. Set it again, and name the program.`,
    );
  }

  private async typeSecret(grant: SecretGrant, signal: AbortSignal): Promise<void> {
    const { desktop, eyes } = this;
    await eyes.settle(BEFORE_SECRET, signal);
    const window = await this.admit(grant);
    const corner = await desktop.placeOf(window);
    if (typeof corner !== 'object') refuse('The window went away before the secret could be typed.');
    this.keeper.noteTyped(grant);
    this.marks.begin(window, corner, eyes.latest);
    const mayGoOn = async (): Promise<void> => {
      assertRunning(signal);
      if ((await desktop.foreground())?.id !== window.id)
        refuse('The focus moved while a secret was being typed, so the typing stopped.');
      this.injected.add(grant.name);
    };
    try {
      await desktop.type(grant.value, mayGoOn, true);
    } finally {
      // Not even a stop cuts this short: the mark is made from what has been drawn by then.
      await eyes.settle(AFTER_SECRET, new AbortController().signal);
    }
  }
}
