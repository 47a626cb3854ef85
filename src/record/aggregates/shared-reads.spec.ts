import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { SharedReads } from './shared-reads.js';

describe('shared reads', () => {
  it('never give a caller what was read before it asked, whichever reads fail', () =>
    fc.assert(
      fc.asyncProperty(fc.scheduler(), fc.array(fc.boolean(), { maxLength: 30 }), async (scheduler, failures) => {
        const reads = new SharedReads();
        let [version, running] = [0, 0];
        const read = async () => {
          const seen = version;
          expect(++running).toBe(1);
          await scheduler.schedule(Promise.resolve());
          running--;
          return failures[seen - 1] ? Promise.reject(seen) : seen;
        };
        const callers = failures.map(async () => {
          await scheduler.schedule(Promise.resolve());
          const written = ++version;
          expect(await reads.read('key', read).catch((seen) => seen)).toBeGreaterThanOrEqual(written);
        });
        await scheduler.waitFor(Promise.all(callers));
      }),
    ));

  it('serve any number of waiting callers with one more read', async () => {
    const reads = new SharedReads();
    let count = 0;
    const results = await Promise.all(Array.from({ length: 50 }, () => reads.read('key', async () => ++count)));
    expect(results).toEqual([1, ...Array(49).fill(2)]);
  });
});
