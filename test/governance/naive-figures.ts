// The figures, counted straight from the events. It shares no code with the product. A tally is a `Set` of run ids.

const FAILURE_TYPES = `EXPECTED_FAILURE AI_COULD_NOT_COMPLETE STEP_LIMIT_REACHED STOPPED_MANUALLY PLATFORM_ERROR
  BUDGET_EXCEEDED OTHER`.split(/\s+/);
const REASONS = ['AI_MISJUDGED', 'TEST_WRONG', 'ENVIRONMENT_PROBLEM', 'KNOWN_ISSUE', 'REQUIREMENT_CHANGED', 'OTHER'];
const BANDS = { UNDER_AN_HOUR: 1, UNDER_A_DAY: 24, UNDER_A_WEEK: 168, UNDER_30_DAYS: 720, OVER_30_DAYS: Infinity };

const msOf = ({ time }) => Date.parse(time);
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const tally = (runs, holds = () => true) => new Set(runs.filter(holds).map(({ id }) => id));
const banded = (runs, msOfRun) =>
  Object.keys(BANDS).map((band) => ({
    band,
    runs: tally(runs, (run) => Object.keys(BANDS).find((name) => msOfRun(run) < BANDS[name] * 3_600_000) === band),
  }));

function rate(runs, holds) {
  const numerator = tally(runs, holds);
  return { value: runs.length ? numerator.size / runs.length : null, numerator, denominator: tally(runs) };
}

export function runsIn(log) {
  const allReviews = log.filter(({ type }) => type === 'RunReviewed');
  const runs = log
    .filter(({ type }) => type === 'RunStarted')
    .map((start) => {
      const own = log.filter(({ stream }) => stream === start.stream);
      const all = (...types) => own.filter(({ type }) => types.includes(type));
      const [[ending], calls, reviews] = [all('RunEnded'), all('ModelReplied'), all('RunReviewed')];
      const isQuick = (review) => {
        const last = allReviews.slice(0, allReviews.indexOf(review)).findLast(({ actor }) => actor === review.actor);
        const before = last && last.stream !== review.stream ? [last, ending] : [ending];
        return (
          review.data.decision === 'APPROVED' && before.some((event) => Math.abs(msOf(review) - msOf(event)) < 10_000)
        );
      };
      const ai = ending && { verdict: ending.data.verdict, failureType: ending.data.failure?.type ?? null };
      return {
        ...start.data,
        ...{ id: start.stream.slice(4), start, ending, calls, reviews, all, ai, final: reviews.at(-1)?.data ?? ai },
        worker: all('RunClaimed').at(-1)?.data.worker?.name,
        model: ending && calls[0]?.data.model,
        changes: [...start.data.changes, ...all('ChangeLinked').map(({ data }) => data.change.toUpperCase())],
        isReviewed: reviews.some((review) => !review.data.batch && !isQuick(review)),
      };
    });
  const groundOf = (run) => [run.case.id, run.origin, run.build, run.environment].join();
  const conclusive = runs
    .filter(({ ai }) => ai && !['STOPPED_MANUALLY', 'PLATFORM_ERROR', 'BUDGET_EXCEEDED'].includes(ai.failureType))
    .sort((a, b) => log.indexOf(a.ending) - log.indexOf(b.ending));
  conclusive.forEach((run, index) => {
    const earlier = conclusive.slice(0, index).filter((other) => groundOf(other) === groundOf(run));
    const [last, beforeLast] = earlier.reverse().map(({ ai }) => ai.verdict === run.ai.verdict);
    run.flipped = last === false && (run.build !== null || beforeLast === true);
  });
  return runs.filter(({ origin }) => origin !== 'SWEEP');
}

export function meeting(runs, { from, to, caseId, tag, change, ...plain }) {
  return runs.filter(
    (run) =>
      (!from || run.start.time >= from) &&
      (!to || run.start.time < to) &&
      (!caseId || run.case.id === caseId) &&
      (!tag || run.case.tags.includes(tag)) &&
      (!change || run.changes.includes(change)) &&
      Object.entries(plain).every(([name, value]) => run[name] === value),
  );
}

function outcomes(ended, view) {
  const subTypeOf = (run) => (run[view].failureType === run.ai.failureType ? run.ending.data.failure.subType : null);
  return {
    passRate: rate(ended, (run) => run[view].verdict === 'PASS'),
    failed: tally(ended, (run) => run[view].verdict === 'FAIL'),
    failures: FAILURE_TYPES.map((type) => {
      const runs = ended.filter((run) => run[view].failureType === type);
      const subTypes = [...new Set(runs.map(subTypeOf))]
        .map((subType) => ({ subType, runs: tally(runs, (run) => subTypeOf(run) === subType) }))
        .sort((a, b) => b.runs.size - a.runs.size || ((a.subType ?? '') < (b.subType ?? '') ? -1 : 1));
      return { type, runs: tally(runs), subTypes };
    }),
  };
}

export function runFigures(runs) {
  const ended = runs.filter(({ ending }) => ending);
  const calls = ended.flatMap((run) => run.calls.map(({ data }) => data));
  const durationMs = sum(ended, ({ start, ending }) => msOf(ending) - msOf(start));
  return {
    runs: tally(runs),
    ended: tally(ended),
    reported: tally(runs, ({ origin }) => origin === 'REPORTED'),
    ai: outcomes(ended, 'ai'),
    final: outcomes(ended, 'final'),
    awaitingReview: tally(ended, ({ reviews }) => reviews.length === 0),
    durationMs,
    meanDurationMs: ended.length ? durationMs / ended.length : null,
    modelCalls: calls.length,
    tokens: sum(calls, ({ usage }) => sum(Object.values(usage), Number)),
    costUsd: String(sum(calls, ({ costUsd }) => Math.round(Number(costUsd) * 1e9)) / 1e9),
    unpriced: tally(ended, (run) => run.calls.some(({ data }) => data.costUsd === null)),
  };
}

export function backlog(runs, now) {
  const waiting = runs.filter(({ ending, reviews }) => ending && reviews.length === 0);
  return {
    runs: tally(waiting),
    oldestStartedAt: waiting.map(({ start }) => start.time).sort()[0] ?? null,
    byAge: banded(waiting, ({ start }) => now - msOf(start) - 1),
  };
}

export function flakyCases(runs) {
  return [...new Set(runs.filter(({ flipped }) => flipped).map((run) => run.case))]
    .map(({ id, title }) => ({ caseId: id, title, flips: tally(runs, (run) => run.flipped && run.case.id === id) }))
    .sort((a, b) => b.flips.size - a.flips.size || (a.caseId < b.caseId ? -1 : 1));
}

function kappa(runs) {
  const shareOf = (holds) => runs.filter(holds).length / runs.length;
  const [ai, final] = ['ai', 'final'].map((view) => shareOf((run) => run[view].verdict === 'PASS'));
  const byChance = ai * final + (1 - ai) * (1 - final);
  return byChance < 1 ? (shareOf((run) => run.ai.verdict === run.final.verdict) - byChance) / (1 - byChance) : null;
}

const isInBatch = (review) => review.data.batch;

export function efficacyFigures(runs) {
  const apartAs = ({ origin, ai, calls }) =>
    origin === 'REPORTED'
      ? 'reported'
      : ({ STOPPED_MANUALLY: 'stopped', PLATFORM_ERROR: 'platformError' }[ai.failureType] ??
        (calls.length === 0 ? 'direct' : null));
  const ended = runs.filter(({ ending }) => ending);
  const counted = ended.filter((run) => !apartAs(run));
  const reviewed = counted.filter(({ isReviewed }) => isReviewed);
  const isOverridden = ({ ai, final }) => ai.verdict !== final.verdict || ai.failureType !== final.failureType;
  const wrongAmong = (verdict) =>
    rate(
      reviewed.filter(({ ai }) => ai.verdict === verdict),
      ({ final }) => final.verdict !== verdict,
    );
  const reasonOf = ({ reviews }) => reviews.findLast(({ data }) => data.decision === 'OVERRIDDEN').data.reason;
  const waitOf = ({ reviews, ending }) => msOf(reviews[0]) - msOf(ending);
  const gates = (run) => run.all('GateDecided').map(({ data }) => data.escalate);
  return {
    counted: tally(counted),
    apart: Object.fromEntries(
      ['reported', 'stopped', 'platformError', 'direct'].map((name) => [
        name,
        tally(ended, (run) => apartAs(run) === name),
      ]),
    ),
    unreviewed: tally(counted, ({ reviews }) => reviews.length === 0),
    quicklyApproved: tally(
      counted,
      ({ reviews, isReviewed }) => reviews.length > 0 && !isReviewed && !reviews.some(isInBatch),
    ),
    approvedInBatch: tally(counted, ({ reviews, isReviewed }) => !isReviewed && reviews.some(isInBatch)),
    reviewRate: rate(counted, ({ isReviewed }) => isReviewed),
    overrideRate: rate(reviewed, isOverridden),
    falsePassRate: wrongAmong('PASS'),
    falseFailRate: wrongAmong('FAIL'),
    kappa: kappa(reviewed),
    overrideReasons: REASONS.map((reason) => ({
      reason,
      runs: tally(reviewed, (run) => isOverridden(run) && reasonOf(run) === reason),
    })),
    meanTimeToReviewMs: reviewed.length ? sum(reviewed, waitOf) / reviewed.length : null,
    timeToReview: banded(reviewed, waitOf),
    gateEscalationRate: rate(
      counted.filter((run) => gates(run).length > 0),
      (run) => gates(run).includes(true),
    ),
    gateDecisions: counted.flatMap(gates).length,
    gateEscalations: counted.flatMap(gates).filter(Boolean).length,
    interventionRate: rate(counted, (run) => run.all('OperatorReplied', 'RunPaused').length > 0),
  };
}

const formats = new Map();

/** The bucket of an instant, from the platform's own clock faces. */
export function labelOf(time, timeZone, bucket) {
  const options = { timeZone, year: 'numeric', month: '2-digit', day: '2-digit', hour: '2-digit' };
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('en', { ...options, hourCycle: 'h23', timeZoneName: 'longOffset' }));
  const parts = formats.get(timeZone).formatToParts(new Date(time));
  const { year, month, day, hour, timeZoneName } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  const date = new Date(`${year}-${month}-${day}`);
  if (bucket === 'WEEK') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  const label = date.toISOString().slice(0, bucket === 'MONTH' ? 7 : 10);
  return bucket === 'HOUR' ? `${label}T${hour}:00${timeZoneName.slice(3) || '+00:00'}` : label;
}
