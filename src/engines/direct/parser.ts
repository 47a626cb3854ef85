import type { Token } from './tokens.js';

export interface Match<Value> {
  readonly value: Value;
  readonly end: number;
}

const NONE: readonly never[] = [];

/** As `flatMap`, which is several times slower, and a sentence takes thousands of calls that mostly find nothing. */
export function gather<Item, Found>(items: readonly Item[], find: (item: Item) => readonly Found[]): readonly Found[] {
  let all: readonly Found[] = NONE;
  for (const item of items) {
    const found = find(item);
    if (found.length > 0) all = all.length === 0 ? found : [...all, ...found];
  }
  return all;
}

/** One sentence being read. */
export class Input {
  /** The first token that no wording has accounted for. */
  furthest = 0;
  readonly memo = new Map<unknown, (readonly Match<unknown>[] | undefined)[]>();

  constructor(readonly tokens: readonly Token[]) {}

  reach(at: number): number {
    this.furthest = Math.max(this.furthest, at);
    return at;
  }
}

/** Finds every way in which the tokens from some position on can be read, the preferred way first. */
export class Parser<Value> {
  constructor(private readonly find: (input: Input, at: number) => readonly Match<Value>[]) {}

  /** Each position is read once, and only the preferred reading of each length is kept: nothing can blow up. */
  read(input: Input, at: number): readonly Match<Value>[] {
    let known = input.memo.get(this) as (readonly Match<Value>[] | undefined)[] | undefined;
    if (!known) input.memo.set(this, (known = []));
    return (known[at] ??= this.find(input, at).filter(
      (match, index, all) => all.findIndex(({ end }) => end === match.end) === index,
    ));
  }

  /** Gives each reading its meaning. `undefined` rejects it. */
  map<Meaning>(meaningOf: (value: Value) => Meaning | undefined): Parser<Meaning> {
    return new Parser((input, at) =>
      gather(this.read(input, at), ({ value, end }) => {
        const meaning = meaningOf(value);
        return meaning === undefined ? [] : [{ value: meaning, end }];
      }),
    );
  }

  where(accepts: (value: Value) => boolean): Parser<Value> {
    return this.map((value) => (accepts(value) ? value : undefined));
  }

  as<const Meaning>(meaning: Meaning): Parser<Meaning> {
    return this.map(() => meaning);
  }

  notBefore(next: Parser<unknown>): Parser<Value> {
    return new Parser((input, at) => this.read(input, at).filter(({ end }) => next.read(input, end).length === 0));
  }
}

export function token<Value>(meaningOf: (token: Token) => Value | undefined): Parser<Value> {
  return new Parser((input, at) => {
    const next = input.tokens[at];
    const value = next && meaningOf(next);
    return value === undefined ? [] : [{ value, end: input.reach(at + 1) }];
  });
}

export function either<Value>(...choices: Parser<Value>[]): Parser<Value> {
  return new Parser((input, at) => gather(choices, (choice) => choice.read(input, at)));
}

export function optional<Value>(parser: Parser<Value>): Parser<Value | null> {
  return new Parser<Value | null>((input, at) => [...parser.read(input, at), { value: null, end: at }]);
}

/** One item or more, with the separators that stood between them. */
export function series<Item, Separator>(
  item: Parser<Item>,
  separator: Parser<Separator>,
): Parser<{ items: Item[]; separators: Separator[] }> {
  const rest: Parser<{ items: Item[]; separators: Separator[] }> = new Parser((input, at) =>
    item.read(input, at).flatMap((first) => [
      { value: { items: [first.value], separators: [] }, end: first.end },
      ...separator.read(input, first.end).flatMap((between) =>
        rest.read(input, between.end).map(({ value, end }) => ({
          value: { items: [first.value, ...value.items], separators: [between.value, ...value.separators] },
          end,
        })),
      ),
    ]),
  );
  return rest;
}
