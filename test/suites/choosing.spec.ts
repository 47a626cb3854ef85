import { describe, expect, it } from '@jest/globals';
import { planned } from '../../src/domain/runs/plan.js';
import { exchangeOf, isChosenBy } from '../../src/domain/suites/choosing.js';
import { readWording } from '../../src/engines/direct/read-wording.js';

const exchange = (steps, parameters = {}, setup = []) =>
  exchangeOf([...planned('SETUP', 'STEP', setup), ...planned('TEST', 'STEP', steps)], parameters, readWording);
const REMEMBER = 'Remember the value of "Number" as Claim';
const USE = 'Type {{claim}} into "Search"';

describe('what a test needs of earlier ones', () => {
  it.each([
    ['a step', [USE]],
    ['an expected result', [{ action: 'Reload', expected: 'The page shows {{ CLAIM }}', data: null }]],
    ['a step that is left to a model', ['Find {{claim}} somehow']],
    ['a step before the one that remembers it anew', [USE, REMEMBER]],
  ])('is a value that is named in %s', (_where, steps) => {
    expect(exchange(steps).needs.values).toEqual(['claim']);
  });

  it('is not a value that it remembers itself, a parameter or a secret', () => {
    expect(exchange([REMEMBER, USE])).toMatchObject({ needs: { values: [] }, gives: { values: ['claim'] } });
    expect(exchange([USE], {}, [REMEMBER])).toMatchObject({ needs: { values: [] }, gives: { values: [] } });
    expect(exchange([USE], { CLAIM: '7' }).needs.values).toEqual([]);
    expect(exchange(['Type {{secret:password}} into "Password"']).needs.values).toEqual([]);
  });

  it('is a saved sign-in that it uses', () => {
    expect(exchange(['Save the sign-in as "Admin"']).gives.signIns).toEqual(['admin']);
    expect(exchange(['Use the sign-in "admin"']).needs.signIns).toEqual(['admin']);
  });
});

describe('tags', () => {
  it('choose in any letter case, with or without @, and one to skip wins', () => {
    const own = ['@Smoke', 'slow'];
    expect(isChosenBy({ tags: ['other', 'SMOKE'], skipTags: [] }, own)).toBe(true);
    expect(isChosenBy({ tags: [], skipTags: ['other'] }, own)).toBe(true);
    expect(isChosenBy({ tags: ['other'], skipTags: [] }, own)).toBe(false);
    expect(isChosenBy({ tags: ['smoke'], skipTags: ['@slow'] }, own)).toBe(false);
  });
});
