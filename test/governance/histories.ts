import { approve, override } from '../../src/domain/reviews/review.js';
import { FailureType } from '../../src/domain/runs/failure.js';
import { OverrideReason, runStream } from '../../src/domain/runs/run-events.js';
import { standingOf, summarise } from '../../src/domain/views/run-summary.js';
import { chanceFrom, simulateRun } from '../support/simulated-run.js';

export const CASES = [[], ['smoke'], ['smoke', 'pay'], ['pay', 'pay']].map((tags, index) => ({
  id: `00000000-0000-4000-8000-00000000000${index + 1}`,
  version: 1,
  title: `Case ${index + 1}`,
  tags,
}));
export const HASH = '0'.repeat(64);
const AUTHENTICATION = { method: 'LOCAL_OPERATOR', credential: null };
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const iso = (time) => new Date(time).toISOString();

function summaryOf({ id, events }) {
  return events.reduce(
    (run, event, index) => summarise(run, { ...event, ...runStream('', id), seq: index + 1, hash: HASH }),
    null,
  );
}

/** Adds an approval or, with a `reason`, an override, as the real decider makes it. */
export function addReview(
  run,
  actor,
  time,
  { reason = null, notes = reason && 'Why', batch = undefined, ...wanted } = {},
) {
  const given = { recordHash: HASH, notes, authentication: AUTHENTICATION };
  const [review] = reason
    ? override(summaryOf(run), { ...given, reason, verdict: null, failureType: null, ...wanted })
    : approve(summaryOf(run), { ...given, batch });
  run.events.push({ ...review, actor, time: iso(time) });
}

function randomOverride({ pick, happens }, run) {
  const { verdict, failureType } = standingOf(summaryOf(run));
  const reason = pick(OverrideReason.options);
  if (verdict === 'FAIL' && happens(0.7)) return { reason, verdict: 'PASS' };
  const others = FailureType.options.filter((type) => type !== failureType);
  return { reason, verdict: 'FAIL', failureType: verdict === 'PASS' && happens(0.6) ? null : pick(others) };
}

/** Runs from the real orchestrator, started within two days of `around`, many on the very turn of a quarter-hour. */
export function randomHistory(seed, around, count) {
  const chance = chanceFrom(seed);
  const { pick, happens, number, some } = chance;
  return Array.from({ length: count }, (_, index) => {
    const quarter = around + Math.floor((number() - 0.5) * 4 * 96) * 15 * MINUTE;
    const { events } = simulateRun(`${seed} ${index}`, {
      startedAt: quarter + pick([0, -1, Math.floor(number() * 15 * MINUTE)]),
      setup: {
        case: pick(CASES),
        origin: happens(0.85) ? 'OBSERVED' : pick(['SWEEP', 'REPORTED']),
        build: pick([null, null, 'b1']),
        environment: pick([null, 'staging']),
        changes: some(2, () => pick(['CHG1', 'CHG2'])),
      },
    });
    const { pipeline } = events[0].data;
    if (pipeline) pipeline.knowledgeVersion = pick([0, 1]);
    // A run that is taken over moves to the other worker.
    for (const { data } of events.filter(({ type }) => type === 'RunClaimed' && index % 3 > 0))
      data.worker = { id: '1', name: ['lab', 'vm'][(index + data.epoch) % 2], os: 'Linux', machine: 'UNKNOWN' };
    const run = { id: crypto.randomUUID(), events };
    if (happens(0.05)) return { ...run, events: events.slice(0, -1) };
    let time = Date.parse(events.at(-1).time);
    const batch = index % 4 === 0 ? { id: 'batch', suiteId: 'suite' } : undefined;
    for (let left = pick([0, 1, 1, 1, 2, 3]); left > 0; left--) {
      // Reviewers meet at noon, and so sign off in batches.
      const noon = Math.ceil((time - 12 * HOUR) / DAY) * DAY + 12 * HOUR + Math.floor(number() * 30_000);
      time = happens(0.3) ? noon : time + pick([9_999, 10_000, 20 * MINUTE, HOUR, 3 * DAY, 9 * DAY, 40 * DAY]);
      addReview(run, pick(['ada', 'ben']), time, happens(0.4) ? randomOverride(chance, run) : { batch });
    }
    if (happens(0.1)) run.events.push({ type: 'ChangeLinked', data: { change: 'chg1' }, time: iso(time) });
    return run;
  });
}

/** A server would take up the others. */
export const endedOnes = (runs) => runs.filter(({ events }) => events.some(({ type }) => type === 'RunEnded'));

/** The runs' events in order of time, as `{ id, events }` for each stretch of one run. */
export function interleaved(runs) {
  const all = runs.flatMap(({ id, events }) => events.map((event) => ({ id, event })));
  const stretches = [];
  for (const { id, event } of all.sort((a, b) => Date.parse(a.event.time) - Date.parse(b.event.time))) {
    if (stretches.at(-1)?.id !== id) stretches.push({ id, events: [] });
    stretches.at(-1).events.push(event);
  }
  return stretches;
}

/** Appends to runs, and keeps all that it has appended in `recorded`, in the order of the log. */
export function recorder({ log }, workspace) {
  const heads = new Map();
  const recorded = [];
  async function append({ id, events }) {
    const head = heads.get(id) ?? { ...runStream(workspace, id), seq: 0, hash: null };
    const appended = await log.append(head, 'system', events);
    heads.set(id, appended.at(-1));
    recorded.push(...appended);
  }
  return { append, recorded };
}
