import type { SecretGrant } from '../../domain/devices/device.js';
import { SECRET_PLACEHOLDER, secretsNamedIn } from '../../domain/wording/placeholders.js';
import { ActionFailed } from '../action-failed.js';
import type { SecretKeeper } from '../secret-keeper.js';
import { beginTyping, typeHere } from './in-world.js';
import { KEYED_CHARACTERS, type Pace } from './keyboard.js';
import type { PageLink } from './page-link.js';
import { PrivateWorld, processRoots } from './private-world.js';

/** Time for a page to move the focus to its next box. */
const STEADY_GAP_MS = 10;

export function wrongOrigin(name: string, origins: readonly string[], origin: string): ActionFailed {
  const here = origin === 'null' ? 'a page with no origin' : origin;
  const message =
    origins.length === 0
      ? `The secret ${name} may not go to ${here}: it is for desktop programs, or the run has no base URL. Give one, or set the secret again with that origin.`
      : `The secret ${name} may go only to ${origins.join(', ')}, and not to ${here}.`;
  return new ActionFailed('unsupported', message);
}

/** Puts one order's secrets in place of their placeholders, inside the document that may have them. */
export class SecretTyping {
  readonly injected = new Set<string>();
  readonly #grants: readonly SecretGrant[];

  constructor(
    private readonly link: PageLink,
    readonly keeper: SecretKeeper,
    grants: readonly SecretGrant[] = [],
  ) {
    this.#grants = grants;
    for (const grant of grants) keeper.hide(grant);
  }

  fill(text: string): string {
    return text.replace(SECRET_PLACEHOLDER, (_, name: string) => this.grantOf(name.toLowerCase()).value);
  }

  /** Fails unless the focus is where every secret in the text may go. */
  async admit(text: string): Promise<PrivateWorld> {
    const { link } = this;
    const grants = this.grantsIn(text);
    const world = await link.bounded(async () => PrivateWorld.ofFocus(await processRoots(link.tabs.current)));
    const { origin, takesText, isOneLine } = await link.bounded(() => world.callOnFocus(beginTyping));
    const barred = grants.find(({ origins }) => !origins.includes(origin));
    if (barred) throw wrongOrigin(barred.name, barred.origins, origin);
    if (!takesText)
      throw new ActionFailed('unsupported', 'A secret can be typed only into a text field with the focus.');
    if (isOneLine && grants.some(({ value }) => /[\r\n]/.test(value))) {
      throw new ActionFailed('unsupported', 'The secret has several lines, and the field holds one line only.');
    }
    return world;
  }

  async type(text: string, pace: Pace): Promise<void> {
    const { link, keeper } = this;
    const world = await this.admit(text);
    const grants = this.grantsIn(text);
    for (const grant of grants) keeper.noteTyped(grant);
    const characters = [...this.fill(text).replace(/\r\n?/g, '\n')];
    const pasted = characters.splice(0, characters.length - KEYED_CHARACTERS).join('');
    const pieces = pasted === '' ? characters : [pasted, ...characters];
    const batches = pace === 'steady' ? pieces.map((piece) => [piece]) : [pieces.slice(0, -1), pieces.slice(-1)];
    let held = '';
    try {
      for (const batch of batches) {
        // The last key may well send the form.
        const sent = link.bounded(() => world.callOnFocus(typeHere, batch));
        const answer =
          batch === batches.at(-1)
            ? await link.unlessInterrupted(sent.then((value) => ({ value })))
            : { value: await sent };
        if (answer?.value === null) {
          throw new ActionFailed(
            'unsupported',
            'The focus moved while a secret was being typed, so the typing stopped.',
          );
        }
        held = answer?.value ?? held;
        for (const { name } of grants) this.injected.add(name);
        if (pace === 'steady' && batch !== batches.at(-1)) await link.pause(STEADY_GAP_MS);
      }
    } finally {
      // A field that cuts a value short or regroups it makes a new spelling of it.
      if (keeper.onScreen.find(held).every(({ isExact }) => !isExact))
        keeper.hide({ name: grants[0]!.name, value: held });
    }
  }

  private grantsIn(text: string): SecretGrant[] {
    return secretsNamedIn(text).map((name) => this.grantOf(name));
  }

  private grantOf(name: string): SecretGrant {
    const grant = this.#grants.find((granted) => granted.name === name);
    if (!grant) throw new ActionFailed('unsupported', `The secret ${name} was not given to the browser.`);
    return grant;
  }
}
