import { setTimeout as sleep } from 'node:timers/promises';

const TEXT =
  'The claim form is open and its "Amount" field is empty, so I will type the figure from the receipt and then ' +
  'choose a category. The page shows no error yet.';

export const ENTRY_FIELDS = 'seq type time reportedAt step text event hash actorId';

function entryAt(number) {
  const [turn, part] = [Math.floor(number / 3), number % 3];
  const shared = { step: `step ${Math.floor(turn / 10)}`, text: `${TEXT} (${number})` };
  if (part === 0) return { ...shared, kind: 'NARRATION' };
  const actionId = `action-${turn}`;
  return part === 1 ? { ...shared, kind: 'ACTION', actionId, name: 'click' } : { ...shared, kind: 'RESULT', actionId };
}

/** Opens a reported run. `append(count)` adds an agent's narrations, actions and results, and waits for the receipt. */
export async function openRun({ ask }) {
  const open = 'mutation { reportOpen(input: { agent: "bench", title: "Submit a claim" }) { ... on Run { id } } }';
  const { id } = (await ask(open)).reportOpen;
  const run = {
    id,
    entries: 0,
    async append(count) {
      const offset = run.entries;
      const entries = Array.from({ length: count }, (_, index) => entryAt(offset + index));
      run.entries += count;
      const { reportAppend } = await ask(
        'mutation ($input: ReportAppendInput!) { reportAppend(input: $input) { ... on ReportReceipt { entries } } }',
        { input: { runId: id, offset, entries } },
      );
      if (reportAppend.entries !== run.entries) throw new Error(`The run ${id} refused entries at ${offset}.`);
    },
  };
  return run;
}

export async function openRuns(api, count) {
  const runs = [];
  while (runs.length < count) runs.push(await openRun(api));
  return runs;
}

async function until(holds) {
  for (const began = performance.now(); !holds(); await sleep(1))
    if (performance.now() - began > 120_000) throw new Error('A subscriber never got its entries.');
}

/** Follows a run from now on. `seen` is the last entry heard, and `skipped` counts those that did not follow on. */
export function follow(socket, run, heard = () => {}) {
  const follower = { seen: 0, skipped: 0 };
  socket.subscribe(
    {
      query: `subscription ($id: ID!, $after: String) { runUpdated(id: $id, after: $after) { cursor entries { ${ENTRY_FIELDS} } } }`,
      variables: { id: run.id, after: String(run.entries + 1) },
    },
    {
      next({ data }) {
        for (const { seq } of data.runUpdated.entries) {
          if (follower.seen && seq !== follower.seen + 2) follower.skipped++;
          heard((follower.seen = seq - 1));
        }
      },
      error(error) {
        throw new Error('A subscription failed.', { cause: error });
      },
      complete() {},
    },
  );
  return follower;
}

/** The protocol does not say when a subscription has begun, so entries are added until every follower has heard one. */
export async function awaitFollowers(run, followers) {
  while (followers.some(({ seen }) => seen === 0)) await Promise.all([run.append(1), sleep(200)]);
}

export async function awaitAll(run, followers) {
  await until(() => followers.every(({ seen }) => seen === run.entries));
  if (followers.some(({ skipped }) => skipped > 0)) throw new Error('A subscriber missed an entry, or got one twice.');
}
