import type { RunRow } from '../../../../projections/run-rows.js';
import type { Member } from '../../../domain/access/members.js';
import { badge, type Markup, markup, terms } from '../../../evidence/report/markup.js';
import { pageStart } from '../../../evidence/report/page.js';
import type { Page } from '../../api/connection.js';
import { inZone } from '../figures/calendar.js';
import type { Figures } from '../figures/figures.queries.js';
import type { DecisionType } from '../history/decision.types.js';
import { efficacySections, listing, runSections } from './figure-sections.js';
import { differences, number, words } from './wording.js';

export interface ReportContents extends Figures {
  readonly workspaceName: string;
  readonly members: ReadonlyMap<string, Member>;
  readonly overridden: Page<RunRow>;
  /** Entries by heading. None for a reader who may not read the administration. */
  readonly administration: Readonly<Record<string, Page<DecisionType>>>;
}

async function remainder({ nodes, pageInfo, totalCount }: Page<unknown>): Promise<Markup | false> {
  const all = number(await totalCount);
  return (
    pageInfo.hasNextPage &&
    markup`<p class="notice">These are the newest ${nodes.length} of ${all}. The decision history has them all.</p>`
  );
}

export async function reportPage(contents: ReportContents): Promise<string> {
  const { period, members, overridden } = contents;
  const local = (time: number | string): Markup => {
    const instant = new Date(time);
    const shown = inZone(instant.getTime(), period.timeZone).toString().slice(0, 16).replace('T', ' ');
    return markup`<time datetime="${instant.toISOString()}">${shown}</time>`;
  };
  const overrides = overridden.nodes.map(({ summary: { id, setup, verdict, reviews } }) => {
    const review = reviews.findLast(({ reason }) => reason)!;
    return [
      markup`${local(review.time)}<br>${members.get(review.reviewer)?.name ?? review.reviewer}`,
      markup`${setup.case.title}${setup.origin === 'REPORTED' && ' (reported)'}<br><span class="soft">${id}</span>`,
      verdict && badge(verdict),
      badge(review.verdict),
      `${words(review.reason!)}: ${review.notes}`,
    ];
  });
  const administration = Object.entries(contents.administration).map(async ([heading, entries]) => {
    const rows = entries.nodes.map(({ time, actorName, actorId, text, before, after }) => [
      markup`${local(time)}<br>${actorName ?? actorId}`,
      text,
      differences(before, after),
    ]);
    return [listing(heading, ['When and who', 'What', 'Values'], rows), await remainder(entries)];
  });
  const { from, to, ...conditions } = period.filter;
  const body = markup`<div class="columns">${terms({
    From: local(period.span.from),
    'Up to': local(period.span.to),
    'Time zone': period.timeZone,
  })}${terms({
    Made: local(Date.now()),
    'Only runs with': Object.entries(conditions)
      .map(([name, value]) => `${name} ${value}`)
      .join(', '),
  })}</div>
${await runSections(contents.dashboard)}
${await efficacySections(contents.efficacy)}
${listing('Overridden runs', ['When and who', 'Run', "The AI's", 'Final', 'Why'], overrides)}${await remainder(overridden)}
${await Promise.all(administration)}
<p class="soft">A run belongs to the period in which it started, with the reviews that it had when this page was made. This page is not signed: for evidence that others can check, export the period as a bundle.</p>
</body></html>
`;
  return pageStart(markup`Testimony · ${contents.workspaceName}`, 'Governance report') + body.html;
}
