import { afterAll, beforeAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { EntitySchema } from 'typeorm';
import { temporaryRecord } from '../../../test/support/database.js';
import { loadRows, saveRows, storable } from './projection.js';
import { Projector } from './projector.js';

const Row = new EntitySchema({
  name: 'texts_v1',
  columns: { id: { type: 'text', primary: true }, text: { type: 'text' }, exact: { type: 'simple-json' } },
});
let record, projector;

beforeAll(async () => {
  record = await temporaryRecord();
  projector = await Projector.open(record.connection, record.log, [{ name: 'texts', version: 1, entities: [Row] }]);
});
afterAll(() => projector.close().finally(() => record.close()));

it('stores any text: exactly as JSON, and otherwise with only what PostgreSQL cannot hold replaced', async () => {
  const pieces = fc.constantFrom('\\', '\0', '\ud800', '\udfff', '😀', 'u0000', 'ud800', '"', '$1', 'a');
  const keeps = async (text) => {
    await saveRows(projector.asTheyStand, Row, [{ id: 'one', text, exact: { text } }]);
    const rows = await loadRows(projector.asTheyStand, Row, ['one', 'absent']);
    expect([...rows.values()]).toEqual([{ id: 'one', text: storable(text), exact: { text } }]);
  };
  await fc.assert(fc.asyncProperty(fc.string({ unit: pieces }), keeps), { numRuns: 200 });
});
