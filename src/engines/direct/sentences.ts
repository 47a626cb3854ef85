import type { Action } from '../../domain/devices/action.js';
import type { Scope } from '../../domain/devices/target.js';
import type { Operation } from '../../domain/wording/reading.js';
import { actions } from './actions.js';
import { browserClaim } from './browser-claims.js';
import { type Claim, Doubt, joined, not, TWO_PLACES } from './claim.js';
import { controlClaim } from './control-claims.js';
import { listOf } from './lists.js';
import { either, type Input, optional } from './parser.js';
import { phrase, words, wordsFor } from './phrase.js';
import { awaited, sightClaim } from './sight-claims.js';
import { part } from './targets.js';
import { person } from './values.js';

export interface Meaning {
  readonly steps: readonly (Operation | Doubt)[];
  /** Set where the sentence says what makes the test pass or fail. */
  readonly verdict: 'passes' | 'fails' | null;
}

type Clause = { readonly actions: Action[] } | { readonly claim: Claim };

const TWO_READINGS = new Doubt('can be divided into steps in more than one way');
const DEMAND = new Doubt('could say what must hold, or what makes the test fail');
const CONDITION = new Doubt('sets a condition');

const claim = either(sightClaim, controlClaim, browserClaim);
const verify = words(
  '(verify~ | ensure~ | check~ | confirm~ | assert~ | validate~ | expect~ | observe~ | make~ sure | see~ that) [that] [:]',
);
const clause = either<Clause>(
  phrase`[please] ${optional(person)} [then|now|also] ${actions}`.map(([, done]) => ({ actions: done })),
  either(
    phrase`${optional(phrase`${optional(person)} ${verify}`)} ${claim}`.map(([, stated]) => stated),
    phrase`${optional(person)} wait~ (until|till|for) ${either(claim, awaited)}`.map(([, stated]) => stated),
    phrase`that ${claim}`.map(([stated]) => stated),
  ).map((stated) => ({ claim: stated })),
);
const joiner = words('[,] (and [then|finally] | then | but) | ,');

const opening = phrase`[[and] (given|and|then|but|first|next|now|finally|also|afterwards|after that) [,] | expected [result] :]`;
const leadingScope = phrase`(in|inside|within|on|for|under) ${part} [,|:]`.map(([within]) => within);
const preamble = phrase`${opening} ${optional(words('when').as(true))} ${optional(leadingScope)}`;

const verdictLead = wordsFor({
  passes:
    '[the|this] [test [case]] (passes | pass | succeeds | is successful | (should|will) pass) (if | when | only if) [:] | (check|verify) (if|whether)',
  fails: '[the|this] [test [case]] (fails | fail | (should|will|must) fail) (if|when) [:]',
});
const verdictSentence = phrase`${opening} ${verdictLead} ${listOf(claim)}`.map(
  ([, verdict, { items, conjunction }]): Meaning => ({
    verdict,
    steps: stepsOf({ claim: not(joined(items, conjunction), verdict === 'fails') }, null),
  }),
);

/** Under a heading for failures, people also write `"Error" must not appear`. */
function isDemand({ tokens }: Input): boolean {
  return tokens.some(({ word }, at) => /^(?:should|must|shall)$/.test(word) && tokens[at + 1]?.word !== 'fail');
}

/** What a whole sentence means, or null if some word of it has no place in any wording. */
export function meaningOf(input: Input): Meaning | null {
  const verdict = verdictSentence.read(input, 0).find(({ end }) => end === input.tokens.length);
  if (verdict?.value.verdict === 'fails' && isDemand(input)) return { steps: [DEMAND], verdict: 'fails' };
  if (verdict) return verdict.value;

  const divide = divider(input);
  for (const { value, end } of preamble.read(input, 0).toSorted((a, b) => a.end - b.end)) {
    const [, when, within] = value;
    const [steps, other] = divide(end).map((clauses) =>
      when && clauses[0] && 'claim' in clauses[0] ? [CONDITION] : stepsWithin(clauses, within),
    );
    if (!steps) continue;
    const isAmbiguous = other && JSON.stringify(other) !== JSON.stringify(steps);
    return { steps: isAmbiguous ? [TWO_READINGS] : steps, verdict: null };
  }
  return null;
}

/** Divides the rest of a sentence into clauses, in up to two ways that mean different things. */
function divider(input: Input): (at: number) => Clause[][] {
  const known = new Map<number, Clause[][]>();
  return function divide(at): Clause[][] {
    const cached = known.get(at);
    if (cached) return cached;
    const ways = clause.read(input, at).flatMap(({ value, end }) => {
      if (end === input.tokens.length) return [[value]];
      return joiner.read(input, end).flatMap((next) => divide(next.end).map((rest) => [value, ...rest]));
    });
    const distinct = new Map(ways.map((way) => [JSON.stringify(way.flatMap((one) => stepsOf(one, null))), way]));
    known.set(at, [...distinct.values()].slice(0, 2));
    return divide(at);
  };
}

/**
 * A part of the page that opens a sentence covers its first clause. It reaches further only where that is beyond
 * doubt: over keys pressed afterwards, and over the actions that fill in one form or dialog.
 */
function stepsWithin(clauses: Clause[], within: Scope | null): (Operation | Doubt)[] {
  if (!within) return clauses.flatMap((one) => stepsOf(one, null));
  return clauses.flatMap((one, index) => {
    if (index === 0) return stepsOf(one, within);
    if ('claim' in one) return [TWO_PLACES];
    if (!one.actions.some((action) => 'target' in action)) return stepsOf(one, null);
    return within.kind === 'row' ? [TWO_PLACES] : stepsOf(one, within);
  });
}

function stepsOf(one: Clause, within: Scope | null): (Operation | Doubt)[] {
  if ('claim' in one)
    return one.claim({ negated: false, within }).map((check) => (check instanceof Doubt ? check : { check }));
  return one.actions.map((action) => {
    if (!within) return { action };
    if (!('target' in action) || !action.target || action.target.within || action.kind === 'drag') return TWO_PLACES;
    const { target } = action;
    const quoted = target.quoted || (target.name === null && within.text !== null);
    return { action: { ...action, target: { ...target, quoted, within } } };
  });
}
