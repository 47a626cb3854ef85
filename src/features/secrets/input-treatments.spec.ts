import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { buildSchema, isInputObjectType } from 'graphql';
import { mapInput, TREATED } from './input-treatments.js';

describe("the treatment of a mutation's texts", () => {
  it('is refusal for one that nobody has listed, at any depth, and scrubbing for a reason', () => {
    const { name, args } = buildSchema(`enum Kind { A } scalar JSON
      input Part { label: String reason: String kind: Kind id: ID }
      input Whole { parts: [Part] data: JSON missing: String }
      type Mutation { novel(input: Whole, tags: [String]): Int }`)
      .getMutationType()
      .getFields().novel;
    const given = { input: { parts: [{ label: 'a', reason: 'b', kind: 'A', id: 'c' }], data: { d: 1 } }, tags: ['e'] };
    expect(mapInput(name, args, given, ({ treatment }) => treatment)).toEqual({
      input: { parts: [{ label: 'refuse', reason: 'scrub', kind: 'A', id: 'c' }], data: 'refuse' },
      tags: 'refuse',
    });
  });

  it('is listed only for what the schema has', () => {
    const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
    const known = [
      ...Object.values(schema.getMutationType().getFields()).map(({ name, args }) => [name, args]),
      ...Object.values(schema.getTypeMap())
        .filter(isInputObjectType)
        .map((type) => [type.name, Object.values(type.getFields())]),
    ].flatMap(([owner, fields]) => [owner, ...fields.flatMap(({ name }) => [`${owner}.${name}`, `*.${name}`])]);
    expect(
      Object.values(TREATED)
        .flat()
        .filter((name) => !known.includes(name)),
    ).toEqual([]);
  });
});
