import { either, gather, type Input, type Match, Parser } from './parser.js';

/** Where a run of fixed words that starts at some position can end. */
type Words = (input: Input, at: number) => readonly number[];

/**
 * A wording, written as it reads: phrase`(click~|tap~) [on] ${target}`. Round brackets hold alternatives, square
 * brackets optional words, and `~` allows a final -s. Its value lists the values of its slots, which cannot
 * stand inside brackets.
 */
export function phrase<Values extends unknown[]>(
  fixed: TemplateStringsArray,
  ...slots: { [Index in keyof Values]: Parser<Values[Index]> }
): Parser<Values> {
  const runs = fixed.map(compile);
  return new Parser((input, at) => {
    let matches: readonly Match<unknown[]>[] = [{ value: [], end: at }];
    for (const [index, run] of runs.entries()) {
      matches = gather(matches, ({ value, end }) => run(input, end).map((next) => ({ value, end: next })));
      const slot: Parser<unknown> | undefined = slots[index];
      if (!slot || matches.length === 0) break;
      matches = gather(matches, ({ value, end }) =>
        slot.read(input, end).map((match) => ({ value: [...value, match.value], end: match.end })),
      );
    }
    return matches as Match<Values>[];
  });
}

/** Fixed words, in the notation of `phrase`. */
export function words(pattern: string): Parser<null> {
  const run = compile(pattern);
  return new Parser((input, at) => run(input, at).map((end) => ({ value: null, end })));
}

/** Reads any of a table's wordings as the key that it stands under. */
export function wordsFor<Key extends string>(table: Readonly<Partial<Record<Key, string>>>): Parser<Key> {
  const entries = Object.entries(table) as [Key, string][];
  return either(...entries.map(([key, pattern]) => words(pattern).as(key)));
}

function compile(pattern: string): Words {
  const parts = pattern.match(/[()[\]|]|[^\s()[\]|]+/g) ?? [];
  const run = alternatives(parts);
  if (parts.length > 0) throw new Error(`Unbalanced brackets in the wording "${pattern}"`);
  return run;
}

function alternatives(parts: string[]): Words {
  const choices = [sequence(parts)];
  while (parts[0] === '|') {
    parts.shift();
    choices.push(sequence(parts));
  }
  return (input, at) => gather(choices, (choice) => choice(input, at));
}

function sequence(parts: string[]): Words {
  const steps: Words[] = [];
  while (parts[0] !== undefined && !')]|'.includes(parts[0])) steps.push(element(parts));
  return (input, at) => {
    let ends: readonly number[] = [at];
    for (const step of steps) {
      if (ends.length === 0) break;
      ends = gather(ends, (end) => step(input, end));
    }
    return ends;
  };
}

function element(parts: string[]): Words {
  const part = parts.shift() ?? '';
  if (part === '(' || part === '[') {
    const inner = alternatives(parts);
    if (parts.shift() !== (part === '(' ? ')' : ']')) throw new Error('A bracket in a wording is not closed');
    return part === '(' ? inner : (input, at) => [...inner(input, at), at];
  }
  const stem = part.replace(/~$/, '');
  const forms = stem === part ? [stem] : [stem, withS(stem)];
  return (input, at) => (forms.includes(input.tokens[at]?.word ?? '') ? [input.reach(at + 1)] : []);
}

function withS(word: string): string {
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  return /(s|x|sh|ch|o)$/.test(word) ? `${word}es` : `${word}s`;
}
