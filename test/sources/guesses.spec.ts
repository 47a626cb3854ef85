import { describe, expect, it } from '@jest/globals';
import { DEFAULT_INPUT_LIMITS } from '../../src/domain/common/input-limits.js';
import { readPrompt } from '../../src/sources/read-source.js';
import { outline, read, warningsIn } from './read.js';

const TEST = '# Pay\n## Steps\n1. Click Pay\n   Expected: Paid\n';
const MANUAL = Array.from({ length: 30 }, (_, at) => `Fact ${at} about the product.\n\n`).join('');
const GUESS = 'was taken for a case by its wording alone';

describe('a list with no label', () => {
  it.each([
    ['a.md', '# Pay\n1. Open the bill\n2. Click "Pay"'],
    ['a.md', '# Pay\n- Click Pay\n- Verify that it is paid'],
    ['a.txt', 'Open the bill.\nCreate a copy.\nDelete the copy.'],
    ['smoke-tests.md', '# Bills\n- Create a bill\n- Verify that it is listed'],
    ['a.md', '# User guide\n## Manual testing\n1. Click Pay'],
    ['a.md', '# Test plan\n## History\n1. Open the history\n2. Click a row'],
    ['a.md', '# Pay\n- Given a bill\n- Then it is due'],
  ])('is a case with no warning where it plainly is one: %s %j', async (name, text) => {
    const { cases, warnings } = await read(name, text);
    expect([cases.length, warnings]).toEqual([1, []]);
  });

  it.each([
    ['CHANGELOG.md', '## 1.2.0\n- Add an export\n- Remove the old menu\n### Tests\n- Check that it builds'],
    ['a.md', '# Release notes\n- Drop the old menu\n  - It is now a bar'],
    ['a.md', '# Weekly meeting\n1. Open issues\n2. Review the budget'],
    ['a.md', '# Billing\n## Features\n- Create bills\n- Add receipts\n- Verify sums'],
    ['a.md', '# Installing on Windows\n1. Download the installer\n2. Click Next'],
    ['a.md', '# Billing\n- It should be quick\n- Sums must be exact'],
    ['a.md', `# Billing\n${MANUAL}## Limits\n1. Set a limit\n2. Add a rule`],
  ])('is no test, and the file says so: %s %j', async (name, text) => {
    await expect(read(name, text)).rejects.toThrow(/has no test steps|parser model is needed/);
  });

  it.each([
    '# Before a merge\n- Make sure that it builds\n- Check that the docs are new',
    '# Ideas\n1. Add a chart\n2. Check its title',
    '# Installation\n1. Open the installer\n2. Verify the checksum',
  ])('is pointed out where it may be no test: %j', async (text) => {
    expect(await warningsIn(text)).toEqual([
      expect.stringMatching(`^line 1: .* ${GUESS}, and the file may hold no test`),
    ]);
    expect(await warningsIn(TEST + text)).toEqual([expect.stringMatching(`^line 5: .* ${GUESS}\\.`)]);
  });

  it('is pointed out where it is a small part of a manual', async () => {
    expect(await warningsIn(`${MANUAL}# Paying\n1. Open the bill\n2. Click Pay`)).toEqual([
      expect.stringContaining(`line 61: "Paying" ${GUESS}`),
    ]);
  });

  it('is pointed out where it may only prepare the tests', async () => {
    expect(await warningsIn(`# Browser setup\n1. Open the browser\n${TEST}`)).toEqual([expect.stringContaining(GUESS)]);
    expect(await warningsIn('# Installation\n1. Add a user', 'setup.md')).toEqual([]);
  });

  it('is no case where it is only sentences above the cases', async () => {
    const text = `# Smoke tests\nSet of tests to run and verify.\nUpdate the tests often.\n## Pay\n- Click Pay`;
    expect(await outline('a.md', text)).toEqual([[null, 'Pay', [['Click Pay']]]]);
  });

  it('is a case among listed cases, whatever its verbs', async () => {
    const text = '# Tests\n- Paying\n  - [ ] Click Pay\n- Refunds\n  - [ ] Partial refund';
    expect((await outline('a.md', text)).map(([, title]) => title)).toEqual(['Paying', 'Refunds']);
    expect(await warningsIn(text)).toEqual([expect.stringContaining(`line 4: "Refunds" ${GUESS}`)]);
  });

  it('is never in doubt in a prompt', async () => {
    expect((await readPrompt('- Create a bill\n- Delete it', DEFAULT_INPUT_LIMITS)).warnings).toEqual([]);
  });
});
