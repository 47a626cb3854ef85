import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import { simulateRun } from '../../test/support/simulated-run.js';
import { simulateSuite } from '../../test/support/simulated-suite.js';
import { planned } from '../domain/runs/plan.js';
import { ctrfReport } from './ctrf.js';
import { htmlReport, htmlSummary } from './html.js';
import { junitReport } from './junit.js';
import { markdownReport, markdownSummary } from './markdown.js';
import { buildReport } from './run-report.js';
import { reportOnRuns, reportOnSuite } from './suite-report.js';

function reportOf(events) {
  const recorded = events.map((event, index) => ({
    ...event,
    stream: 'run-1',
    seq: index + 1,
    actor: 'someone',
    hash: 'h',
  }));
  return buildReport([recorded], () => 'Reviewer');
}

const review = (verdict, notes = 'Seen.') => ({
  type: 'RunReviewed',
  time: '2027-01-02T00:00:00.000Z',
  data: {
    decision: 'OVERRIDDEN',
    verdict,
    failureType: verdict === 'FAIL' ? 'EXPECTED_FAILURE' : null,
    reason: 'OTHER',
    notes,
  },
});
const tagsIn = (text, options = {}) => DomUtils.findAll(() => true, parseDocument(text, options).children);

async function html(report, write = htmlReport) {
  let page = '';
  for await (const piece of write(report, async () => 'data:image/webp;base64,')) page += piece;
  return page;
}

describe('reports', () => {
  it('agree with the verdict that stands, over any outcomes and overrides', async () => {
    const runs = fc
      .sample(fc.tuple(fc.nat(), fc.constantFrom(null, null, 'PASS', 'FAIL')), 150)
      .map(([seed, override]) => {
        const { events, state } = simulateRun(seed);
        return {
          events: override ? [...events, review(override)] : events,
          passes: (override ?? state.ending.verdict) === 'PASS',
        };
      });
    const reports = await Promise.all(runs.map(({ events }) => reportOf(events)));
    const passes = runs.map((run) => run.passes);

    const xml = tagsIn(junitReport(reportOnRuns(reports)), { xmlMode: true });
    const named = (name) => xml.filter((tag) => tag.name === name);
    expect(named('testcase').map(({ children }) => children.filter(({ type }) => type === 'tag').length === 1)).toEqual(
      passes,
    );
    const [failures, errors, skipped] = ['failure', 'error', 'skipped'].map((name) => String(named(name).length));
    expect(named('testsuite')[0].attribs).toMatchObject({ tests: '150', failures, errors, skipped });

    const { summary, tests } = JSON.parse(ctrfReport(reportOnRuns(reports))).results;
    expect(tests.map(({ status }) => status === 'passed')).toEqual(passes);
    expect(summary.passed + summary.failed + summary.skipped).toBe(150);
    for (const text of [await html(reportOnRuns(reports), htmlSummary), markdownSummary(reportOnRuns(reports))]) {
      expect(text).toContain(`${passes.filter(Boolean).length} of 150 passed`);
    }
  });

  it('say that a run had no issues only if it did not fail', async () => {
    const all = await Promise.all(Array.from({ length: 30 }, (_, seed) => reportOf(simulateRun(seed).events)));
    const reports = all.filter(({ issues }) => issues.length === 0);
    expect(new Set(reports.map(({ verdict }) => verdict))).toEqual(new Set(['PASS', 'FAIL']));
    for (const report of reports) {
      expect((await html(report)).includes('<p>None.</p>')).toBe(report.verdict === 'PASS');
      expect(markdownReport(report, () => '').includes('Issues\n\nNone.')).toBe(report.verdict === 'PASS');
    }
  });

  it('never count a run that has not ended as a pass', async () => {
    const report = await reportOf(simulateRun(1).events.slice(0, 3));
    expect(junitReport(reportOnRuns([report]))).toContain('<error');
    expect(JSON.parse(ctrfReport(reportOnRuns([report]))).results.tests[0].status).toBe('pending');
  });

  it('never count a test of a suite that was not run as a pass', () => {
    const { suite } = simulateSuite(1, { stopAfter: 0 });
    const report = reportOnSuite(suite, [], () => 'Reviewer');
    const { total } = suite.counts;
    expect(junitReport(report)).toContain(`tests="${total}" failures="0" errors="${total}"`);
    expect(JSON.parse(ctrfReport(report)).results.summary).toMatchObject({ tests: total, passed: 0, other: total });
    expect(markdownSummary(report)).toContain(`0 of ${total} passed, ${total} not run.`);
  });

  it('say in every format that a run was only reported, and give its findings', async () => {
    const [started] = simulateRun(1).events;
    const action = {
      number: 1,
      kind: 'ACTION',
      step: null,
      actionId: 'a',
      name: 'click',
      text: 'click',
      input: null,
      frame: null,
    };
    const report = await reportOf([
      {
        ...started,
        data: { ...started.data, origin: 'REPORTED', steps: [], report: { agent: 'Bot', startedAt: null } },
      },
      { type: 'EntryReported', time: started.time, data: action },
      {
        type: 'ReportEnded',
        time: started.time,
        data: { status: 'PASSED', verdict: 'PASS', failure: null, reportedAt: null },
      },
    ]);
    const across = reportOnRuns([report]);
    for (const text of [
      junitReport(across),
      ctrfReport(across),
      markdownSummary(across),
      await html(across, htmlSummary),
    ])
      expect(text).toContain('(reported by Bot)');
    expect(report.issues).toContainEqual(expect.stringMatching(/^ACTION_WITHOUT_RESULT \(log entries 2/));
  });

  it("keep users' text as text in every format", async () => {
    const markdown = new MarkdownIt({ html: true });
    const shapes = async (text) => {
      const setup = {
        case: { id: 'c', version: 1, title: text, tags: [] },
        steps: planned('TEST', 'STEP', [text]),
        pipeline: null,
      };
      const { events } = simulateRun(1, { trouble: 0, setup: { ...setup, build: text } });
      const report = await reportOf([...events, review('PASS', text)]);
      const { suite } = simulateSuite(1, { title: text, notes: text, stopAfter: 1 });
      const across = reportOnSuite(suite, [report], () => text);
      expect([across.notRun.length > 0, across.approvals.length]).toEqual([true, 1]);
      const xml = junitReport(across);
      expect(xml).toMatch(/^[\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]*$/u);
      const pages = [
        await html(report),
        await html(across, htmlSummary),
        ...[markdownReport(report, () => null), markdownSummary(across, () => 'x')].map((md) => markdown.render(md)),
      ];
      return [...pages.map((page) => tagsIn(page)), tagsIn(xml, { xmlMode: true })].map((tags) =>
        tags.filter(({ name }) => name !== 'br').map(({ name, attribs }) => [name, ...Object.keys(attribs)].join()),
      );
    };
    const expected = await shapes('zzz');
    const pieces = [
      '<script>',
      '</td>',
      '"',
      "'",
      '\n',
      '\r',
      '# ',
      '1. ',
      '2)',
      '=',
      '---',
      '- ',
      '|',
      '`',
      '*a*',
      '[a](b)',
      '![',
      ']]>',
      '&lt;',
      '\\',
      '    ',
      '\0',
      '\x1b',
      '\ud800',
      '\uffff',
    ];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }), async (parts) => {
        expect(await shapes(`${parts.join('')}zzz`)).toEqual(expected);
      }),
      { numRuns: 60 },
    );
  });
});
