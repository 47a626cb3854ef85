import type { TestCase } from '../../domain/cases/test-case.js';
import { CASE_PREFIX, idIn, OWN_ID } from './case-names.js';
import type { Draft } from './draft.js';
import { type Field, isBlank, isBlankResult, isNoCondition } from './names.js';

/** Cases that are still to get an id must not share this one. */
const NO_ID_YET = /^(?:tb[acd]|to ?do|n\/?a|none)$/i;

/** `groups` are the drafts above it that are not cases: what they state holds for each case in them. */
export function caseOf(own: Draft, groups: Draft[], fallbackTitle: string): TestCase {
  const shared = (fields: Field[], isEmpty = isBlank): string[] =>
    [...groups, own].flatMap((draft) => fields.flatMap((field) => draft.part(field))).filter((text) => !isEmpty(text));
  const [prefix = ''] = OWN_ID.exec(own.heading) ?? [];
  const headingId = idIn(own.heading);
  const ids = [...own.part('id').map((id) => id.replace(/^`(.*)`$/, '$1')), ...(headingId ? [headingId] : [])].filter(
    (id) => !NO_ID_YET.test(id),
  );
  const otherId = ids.some((id) => id !== headingId && /\D/.test(id));
  const above = groups.map((group) => group.heading || group.part('title')[0]).findLast(Boolean);
  const numberOnly = own.heading !== '' && own.heading.replace(CASE_PREFIX, '') === '';
  const heading =
    numberOnly && above && !own.declared ? `${above}: ${own.heading}` : own.heading.slice(otherId ? 0 : prefix.length);
  const sharedData = groups.flatMap((group) => group.part('data'));
  const description = [...new Set(own.part('title').slice(1)), ...own.part('description'), ...sharedData]
    .filter(Boolean)
    .join('\n');
  const steps = own.steps.steps();
  const background = [...groups, own].flatMap((draft) => draft.background.steps());
  return {
    // An id names a case across files, which a row number cannot do.
    externalId: ids.find((id) => /\D/.test(id)) ?? ids.find((id) => !own.declared || id.length > 2) ?? null,
    title:
      own.part('title')[0] ||
      heading ||
      (own.declared && description.split('\n')[0]) ||
      ids[0] ||
      (own.parent && steps.find(({ action }) => /^when /i.test(action))?.action) ||
      above ||
      fallbackTitle,
    description: description || null,
    tags: [...new Set(shared(['tags']))],
    ...(background.length > 0 && { background }),
    preconditions: shared(['preconditions'], isNoCondition),
    steps,
    postconditions: shared(['postconditions'], isNoCondition),
    passCriteria: shared(['expected', 'passCriteria'], isBlankResult),
    failCriteria: shared(['failCriteria']),
  };
}
