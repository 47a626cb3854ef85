import { labelOf } from '../../domain/runs/plan.js';
import type { RunData } from '../../domain/runs/run-events.js';
import { type DisclosedEvent, opened } from '../bundle/disclosed-event.js';
import { BLOB_FOLDER, FILES } from '../bundle/format.js';
import type { RunOutline, SignOff } from '../bundle/run-outline.js';
import { badge, type Markup, markup, moment, table, terms } from './markup.js';
import { type BundleFacts, pageEnd, pageStart } from './page.js';
import { PLAYER_SCRIPT } from './player-script.js';
import { entryItem, type FrameFinder, stage } from './run-entries.js';

const LANDMARKS = new Set(['RunStarted', 'RunClaimed', 'ChangeLinked', 'StepStarted', 'StepEnded', 'RunEnded']);
const AUTHENTICATIONS = {
  API_TOKEN: 'personal API token',
  LOCAL_OPERATOR: 'access to the data folder',
  SINGLE_SIGN_ON: 'single sign-on',
};

function dataOf<Type extends 'RunStarted' | 'RunEnded'>(
  events: readonly DisclosedEvent[],
  type: Type,
): RunData<Type> | undefined {
  const event = events.find(({ envelope }) => envelope.type === type);
  return (event && opened(event))?.data as RunData<Type> | undefined;
}

function workersOf(events: readonly DisclosedEvent[]): string {
  const claims = events.filter(({ envelope }) => envelope.type === 'RunClaimed');
  const workers = claims.flatMap((event) => (opened(event)?.data as RunData<'RunClaimed'> | undefined)?.worker ?? []);
  return [...new Set(workers.map(({ name, os }) => `${name} (${os})`))].join(', then ');
}

function overview(run: RunOutline, events: readonly DisclosedEvent[], { names }: BundleFacts): Markup {
  const [setup, ending] = [dataOf(events, 'RunStarted'), dataOf(events, 'RunEnded')];
  const report = setup && 'report' in setup ? setup.report : null;
  const { actor } = events[0]!.envelope;
  const { failure, finalVerdict, verdict } = run;
  const models = new Set(Object.values(setup?.pipeline?.models ?? {}).map(({ model }) => model));
  const cost = ending?.costUsd === null ? 'cost unknown' : `$${ending?.costUsd}`;
  return markup`<div class="columns">${terms({
    'Own verdict': verdict
      ? markup`${badge(verdict)} status ${run.status}`
      : badge(run.endedAt ? 'NO VERDICT' : 'NOT ENDED'),
    'After review': finalVerdict
      ? markup`${badge(finalVerdict)} ${finalVerdict !== verdict && badge('OVERRIDDEN')}`
      : 'Nobody has signed it off',
    Failure: failure && `${failure.type}${failure.subType ? ` (${failure.subType})` : ''}. ${failure.reason}`,
    Caveats: ending?.caveats.join(' '),
    Started: markup`${moment(run.startedAt)} by ${names.get(actor) ?? actor}`,
    Ended: run.endedAt && moment(run.endedAt),
    Models: ending?.modelCalls
      ? `${[...models].join(', ')}: ${ending.modelCalls} calls, ${ending.tokens} tokens, ${cost}`
      : ending && 'None was asked',
  })}${terms({
    Run: markup`<code>${run.id}</code>`,
    Case: run.case && markup`<code>${run.case.id}</code>, version ${run.case.version}`,
    Origin:
      run.origin && (run.origin === 'REPORTED' ? 'Reported by another agent, not observed' : 'Observed by Testimony'),
    Agent: report && [report.agent, report.model].filter(Boolean).join(', '),
    'Started, by its clock': report?.startedAt && moment(report.startedAt),
    Application: setup?.baseUrl,
    Environment: setup?.environment,
    Device: setup?.device === 'desktop' && 'Desktop',
    Worker: workersOf(events),
    Build: setup?.build,
    Changes: setup?.changes.join(', '),
    'Linked later to': events
      .filter(({ envelope }) => envelope.type === 'ChangeLinked')
      .map((event) => (opened(event)!.data as RunData<'ChangeLinked'>).change)
      .join(', '),
    'Record hash': markup`<code>${events.at(-1)!.hash}</code>`,
  })}</div>`;
}

function notices({ erasure }: RunOutline, events: readonly DisclosedEvent[], { withheldBlobs }: BundleFacts): Markup[] {
  const seqsOf = (holds: (event: DisclosedEvent) => boolean): string =>
    events
      .filter(holds)
      .map(({ envelope }) => envelope.seq)
      .join(', ');
  const payloads = seqsOf(({ payload }) => payload === null);
  const blobs = seqsOf(({ envelope }) => envelope.blobs.some((blob) => withheldBlobs.has(blob)));
  return [
    payloads && markup`Withheld from this bundle: the content of entries ${payloads}.`,
    blobs && markup`Withheld from this bundle: the frames or files of entries ${blobs}.`,
    erasure && markup`The frames and raw model replies were erased on ${moment(erasure.time)}: ${erasure.reason}`,
  ].flatMap((notice) => (notice ? markup`<p class="notice">${notice}</p>` : []));
}

function reviews(signOffs: readonly SignOff[]): Markup {
  if (signOffs.length === 0) return markup`<p class="soft">None.</p>`;
  return table(
    ['Signer', 'Time', 'Meaning', 'Reason and notes', 'Known by'],
    signOffs.map(({ signer, time, meaning, verdict, failureType, reason, notes, authentication }) => [
      signer.name ?? signer.id,
      moment(time),
      markup`${meaning === 'APPROVED' ? 'Approved as' : 'Overridden to'} ${badge(verdict)} ${failureType}`,
      [reason, notes].filter(Boolean).join(': '),
      AUTHENTICATIONS[authentication.method],
    ]),
  );
}

/** A row for each time a step was begun, so that an attempt before a restart stays in sight, then those never begun. */
function steps(events: readonly DisclosedEvent[], find: FrameFinder): Markup {
  const planned = new Map(dataOf(events, 'RunStarted')?.steps.map((step) => [step.id, step]));
  const visits: { seq: number; start?: RunData<'StepStarted'>; end?: RunData<'StepEnded'> | 'withheld' }[] = [];
  for (const event of events) {
    const { type, seq } = event.envelope;
    if (type === 'StepStarted') visits.push({ seq, start: opened(event)?.data as RunData<'StepStarted'> });
    if (type === 'StepEnded')
      visits.at(-1)!.end = (opened(event)?.data as RunData<'StepEnded'> | undefined) ?? 'withheld';
  }
  const begun = new Set<string | undefined>();
  const rows = visits.map(({ seq, start, end }) => {
    const ended = end === 'withheld' ? undefined : end;
    const id = start?.step ?? ended?.step;
    const step = planned.get(id ?? '');
    const frame = ended?.frame && find(ended.frame.blob);
    begun.add(id);
    return [
      markup`<a href="#e${seq}">${step ? labelOf(step) : (id ?? 'A step')}</a>${start && start.visit > 1 && `, ${step?.node ? 'visit' : 'attempt'} ${start.visit}`}`,
      start?.action ?? 'Withheld',
      start?.expected,
      ended?.actual,
      badge(ended?.status ?? (end ? 'WITHHELD' : 'NOT FINISHED')),
      frame &&
        ('path' in frame
          ? markup`<img src="${frame.path}" loading="lazy" alt="The screen after the step">`
          : frame.absent),
    ];
  });
  const rest = begun.has(undefined)
    ? []
    : [...planned.values()].filter(({ id, node }) => !begun.has(id) && node === undefined);
  return table(
    ['Step', 'Instruction', 'Expected', 'Actual', 'Status', 'Screen'],
    [...rows, ...rest.map((step) => [labelOf(step), step.action, step.expected, null, badge('NOT RUN'), null])],
  );
}

type ReadEvents = () => AsyncIterable<readonly DisclosedEvent[]>;

/** The few events that the top of the page tells of, and last of all the run's last. */
async function landmarksOf(read: ReadEvents, { withheldBlobs }: BundleFacts): Promise<DisclosedEvent[]> {
  const landmarks: DisclosedEvent[] = [];
  let last: DisclosedEvent | undefined;
  for await (const page of read()) {
    for (last of page) {
      const { type, blobs } = last.envelope;
      if (LANDMARKS.has(type) || last.payload === null || blobs.some((blob) => withheldBlobs.has(blob)))
        landmarks.push(last);
    }
  }
  return landmarks.at(-1) === last ? landmarks : [...landmarks, last!];
}

/** A page that plays a run with no server. Frames are the bundle's own blobs, by reference. */
export async function* runPage(run: RunOutline, read: ReadEvents, facts: BundleFacts): AsyncGenerator<string> {
  const events = await landmarksOf(read, facts);
  const top = facts.plan.subject.kind === 'run' ? '' : '../';
  const find: FrameFinder = (blob) =>
    run.erasure
      ? { absent: 'erased' }
      : facts.withheldBlobs.has(blob)
        ? { absent: 'withheld' }
        : { path: top + BLOB_FOLDER + blob };
  const kicker = markup`Testimony evidence${top && markup` · <a href="${top + FILES.report}">All runs of the ${facts.plan.subject.kind}</a>`}`;
  yield pageStart(kicker, run.case?.title ?? `Run ${run.id}`);
  yield markup`${overview(run, events, facts)}${notices(run, events, facts)}
<h2>Reviews</h2>${reviews(run.reviews)}
<h2>Steps</h2>${steps(events, find)}
<h2>The run, entry by entry</h2><div class="player"><ol id="entries">`.html;
  for await (const page of read()) yield markup`${page.map((event) => entryItem(event, facts.names, find))}`.html;
  yield `</ol>${stage(events.at(-1)!.envelope.seq).html}</div>\n<script>${PLAYER_SCRIPT}</script>\n${pageEnd(facts)}`;
}
