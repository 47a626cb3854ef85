import { chanceFrom } from '../support/simulated-run.js';

export const CATEGORIES = ['travel', 'meals', 'equipment'];

/**
 * A seeded workflow with `branches` deciding nodes among `size`. Its conditions share a few inputs, so many branches
 * depend on each other and some cannot be reached. With `most`, numbers are few enough to try them all.
 */
export function randomWorkflow(seed, { size, branches, most = 1000, data = true, exits = 0.05 }) {
  const { number, pick, happens } = chanceFrom(seed);
  const below = (limit) => Math.floor(number() * limit);
  const deciding = new Set();
  while (deciding.size < branches) deciding.add(below(size - 1));
  const nodes = {};
  const lookups = [];
  const atom = () =>
    pick([
      () => `input.${pick(['a', 'b'])} ${pick(['>', '>=', '<', '<=', '==', '!='])} ${below(most)}`,
      () => `input.${pick(['a', 'b'])} ${pick(['>', '<'])} ${below(most)}`,
      () => `input.a ${pick(['>', '<', '=='])} input.b`,
      () => `input.a + ${below(3)} > input.b * 2`,
      () => `input.category ${pick(['==', '!='])} "${pick(CATEGORIES)}"`,
      () => pick(['input.urgent', '!input.urgent']),
      () => (data && lookups.length > 0 ? `input.a > ${pick(lookups)}.limit` : 'input.urgent'),
    ])();
  const condition = () => (happens(0.3) ? `${atom()} ${pick(['&&', '||'])} (${atom()})` : atom());
  // No jump passes a lookup, so that each has run wherever it is read.
  const isLookup = (at) => at % 10 === 0 && !deciding.has(at);
  const ahead = (from) => {
    let to = from + 1;
    for (let hops = below(4); hops > 0 && to < size - 1 && !isLookup(to); hops--) to++;
    return `n${to}`;
  };
  for (let at = 0; at < size; at++) {
    const next = at + 1 < size ? { next: `n${at + 1}` } : {};
    if (deciding.has(at) && at > 0 && !deciding.has(at - 1) && happens(0.15)) {
      nodes[`n${at}`] = { loop: `n${at - 1}`, max: 1 + below(2), ...(happens(0.7) && { while: condition() }), ...next };
    } else if (deciding.has(at)) {
      const arms = Array.from({ length: 1 + below(2) }, () => ({
        when: condition(),
        ...(happens(1 - exits) && { next: ahead(at) }),
      }));
      const distinct = arms.filter((arm, index) => arms.findIndex(({ when }) => when === arm.when) === index);
      nodes[`n${at}`] = { branch: [...distinct, { else: `n${at + 1}` }] };
    } else if (isLookup(at)) {
      nodes[`n${at}`] = { http: { get: '/api/policy/{{input.category}}' }, ...next };
      lookups.push(`n${at}`);
    } else nodes[`n${at}`] = { ...pick([{ human: 'Is {{input.a}} right?' }, { wait: '1d' }]), ...next };
  }
  const numeric = { type: 'integer', min: 0, max: most };
  return {
    name: `random-${seed}`,
    inputs: { a: numeric, b: numeric, category: CATEGORIES, urgent: 'boolean' },
    start: 'n0',
    nodes,
  };
}
