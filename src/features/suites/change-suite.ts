import type { Principal } from '../../domain/access/principal.js';
import { type SuiteEvent, suiteStream } from '../../domain/suites/suite-events.js';
import { type Suite, suiteState } from '../../domain/suites/suite.js';
import type { Streams } from '../../record/aggregates/streams.js';
import { checkedId, notFound } from '../platform/ids.js';

/** Records what the caller does to a suite of their workspace, decided from its events. */
export async function changeSuite(
  streams: Streams,
  { workspace, memberId }: Principal,
  id: string,
  decide: (suite: Suite) => SuiteEvent[] | Promise<SuiteEvent[]>,
): Promise<Suite> {
  const changed = await streams.decide(
    suiteState,
    suiteStream(workspace, checkedId('suite', id)),
    memberId,
    (suite) => {
      if (!suite) throw notFound('suite', id);
      return decide(suite);
    },
  );
  return changed!;
}
