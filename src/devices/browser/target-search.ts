import type { Frame } from 'playwright-core';
import { describeTarget } from '../../domain/devices/describe.js';
import type { Target } from '../../domain/devices/target.js';
import { type ShownFrame, shownFrames } from './frames.js';
import type { Candidate } from './in-page/find.js';
import type { Use } from './in-page/matching.js';
import type { PageLink } from './page-link.js';

export interface Fit extends Candidate {
  readonly frame: Frame;
}

export interface Search {
  /** How many parts of the page fit the target's scope. */
  readonly scopes: number;
  /** All that fit best, in reading order. */
  readonly rivals: Fit[];
  /** Those of them that the target's ordinal leaves. */
  readonly fits: Fit[];
  /** More than one thing could be meant. */
  readonly ambiguous: boolean;
}

const RIVALS_LISTED = 6;

function inWindow({ frame, origin, scale, behindModal }: ShownFrame, candidate: Candidate): Fit {
  const { left, top, right, bottom } = candidate.box;
  const [x, y] = [(at: number): number => origin.x + at * scale, (at: number): number => origin.y + at * scale];
  const box = { left: x(left), top: y(top), right: x(right), bottom: y(bottom) };
  return { ...candidate, frame, box, behindModal: behindModal || candidate.behindModal };
}

/** Top to bottom. On one line, left to right or, in a page that is written the other way, right to left. */
function readingOrder(one: Fit, other: Fit): number {
  const shared = Math.min(one.box.bottom, other.box.bottom) - Math.max(one.box.top, other.box.top);
  const sameLine = shared > Math.min(one.box.bottom - one.box.top, other.box.bottom - other.box.top) / 2;
  return sameLine ? (one.box.left - other.box.left) * (one.rightToLeft ? -1 : 1) : one.box.top - other.box.top;
}

/** One look for a target, in every frame. */
export async function search(link: PageLink, target: Target, use: Use): Promise<Search> {
  let scopes = 0;
  let all: Fit[] = [];
  for (const shown of await shownFrames(link, target.within)) {
    const findings = await link.ask(shown.frame, 'find', { ...target, within: shown.scope }, use);
    if (shown.scope || !shown.frame.parentFrame()) scopes += findings.scopes;
    all = all.concat(findings.candidates.map((candidate) => inWindow(shown, candidate)));
  }
  const usable = all.some((fit) => !fit.behindModal) ? all.filter((fit) => !fit.behindModal) : all;
  const best = usable.reduce((rank, fit) => Math.min(rank, fit.rank), Infinity);
  const rivals = usable.filter((fit) => fit.rank === best).sort(readingOrder);
  const { ordinal } = target;
  if (ordinal === null) {
    const severalRows = target.within?.kind === 'row' && scopes > 1;
    return { scopes, rivals, fits: rivals, ambiguous: rivals.length > 1 || severalRows };
  }
  const picked = ordinal === 0 ? undefined : rivals.at(ordinal > 0 ? ordinal - 1 : ordinal);
  return { scopes, rivals, fits: picked ? [picked] : [], ambiguous: false };
}

/** For each of several fits, a wording that picks it alone. */
export async function distinctWordings(link: PageLink, target: Target, { rivals }: Search): Promise<string[]> {
  const listed = rivals.slice(0, RIVALS_LISTED);
  const rows = await Promise.all(listed.map(({ frame, index }) => link.ask(frame, 'rowTextOf', index)));
  if (rivals.length === 0 && target.within) {
    const texts = await link.ask(link.page.mainFrame(), 'scopeRowTexts', target.within);
    return texts.map((text) => describeTarget({ ...target, within: { kind: 'row', text } }));
  }
  return rows.map((text, at) => {
    const byRow = text !== null && target.role !== 'row' && rows.indexOf(text) === rows.lastIndexOf(text);
    return describeTarget(byRow ? { ...target, within: { kind: 'row', text } } : { ...target, ordinal: at + 1 });
  });
}

export async function similarTargets(link: PageLink, target: Target): Promise<string[]> {
  const frames = await shownFrames(link, target.within);
  const found = await Promise.all(
    frames.map(({ frame, scope }) => link.ask(frame, 'similarTo', { ...target, within: scope })),
  );
  const ranked = found.flat().sort((one, other) => other.score - one.score);
  return [...new Set(ranked.map(({ description }) => description))].slice(0, 5);
}
