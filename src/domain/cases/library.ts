import type { InputLimits } from '../common/input-limits.js';
import { Refusal } from '../common/refusal.js';
import type { Aggregate } from '../log/aggregate.js';
import type { Recorded } from '../log/event.js';
import type { CaseEvent, CaseFile, CaseSaved, CaseVersion } from './case-events.js';
import type { CaseStep, TestCase } from './test-case.js';

export interface CaseHistory {
  /** Oldest first. */
  readonly versions: readonly Recorded<CaseSaved>[];
  readonly archived: boolean;
}

export const caseHistory: Aggregate<CaseHistory, CaseEvent> = {
  initial: { versions: [], archived: false },
  evolve: (history, event) =>
    event.type === 'CaseVersionSaved'
      ? { ...history, versions: [...history.versions, event] }
      : { ...history, archived: event.type === 'CaseArchived' },
};

export const PASSWORD_CHOICES = ['REFUSE', 'MAKE_SECRET', 'KEEP'] as const;
export type PasswordChoice = (typeof PASSWORD_CHOICES)[number];

/** A case as someone hands it over. */
export interface CaseDraft {
  readonly content: TestCase;
  readonly path: string | null;
  /** Which of the cases with this title in its file it is, from 1. */
  readonly occurrence: number;
  readonly files: readonly CaseFile[];
  /** The parse that it came from. */
  readonly parseId?: string;
  /** What to do about a likely password. Without a choice it is kept as text. */
  readonly passwords?: PasswordChoice;
}

/** What stays the same when a case is edited: its own id, else its path and heading. */
export function identityOf({ content, path, occurrence }: CaseDraft): string {
  return JSON.stringify(content.externalId === null ? [path, content.title, occurrence] : [content.externalId]);
}

/** What a version is made of. Moving a step down the page, or the case to another file, changes nothing. */
export function versionedPartOf({ content, files }: Pick<CaseDraft, 'content' | 'files'>): object {
  const unplaced = (steps: readonly CaseStep[]): object[] => steps.map(({ place, ...step }) => step);
  const { steps, background } = content;
  return { ...content, steps: unplaced(steps), background: background && unplaced(background), files };
}

export function draftsOf(cases: readonly TestCase[], path: string): CaseDraft[] {
  const seen = new Map<string, number>();
  return cases.map((content) => {
    const { externalId, title } = content;
    const key = externalId === null ? `title ${title}` : `id ${externalId}`;
    const occurrence = (seen.get(key) ?? 0) + 1;
    if (externalId !== null && occurrence > 1) {
      throw new Refusal('INVALID_INPUT', `${path} gives the id ${externalId} to two cases. Give each its own.`);
    }
    seen.set(key, occurrence);
    return { content, path, occurrence, files: [] };
  });
}

export function countSteps(content: TestCase): number {
  const { background = [], preconditions, steps, postconditions, passCriteria, failCriteria } = content;
  return [background, preconditions, steps, postconditions, passCriteria, failCriteria].flat().length;
}

export function requireStepLimit(content: TestCase, limits: InputLimits): void {
  if (countSteps(content) > limits.stepsPerCase) {
    throw new Refusal('TOO_LARGE', `"${content.title}" has more than ${limits.stepsPerCase} steps. Split it.`);
  }
}

export function saveVersion({ versions }: CaseHistory, next: Omit<CaseVersion, 'version'>): CaseSaved[] {
  if (versions.at(-1)?.data.contentHash === next.contentHash) return [];
  return [{ type: 'CaseVersionSaved', data: { version: versions.length + 1, ...next } }];
}

/** Whether a source still says what it said when it was last handed over, whatever was edited in the library since. */
export function isUnchangedSource({ versions }: CaseHistory, contentHash: string): boolean {
  return versions.findLast(({ data }) => !data.edited)?.data.contentHash === contentHash;
}

export function setArchived(history: CaseHistory, archived: boolean): CaseEvent[] {
  return history.archived === archived ? [] : [{ type: archived ? 'CaseArchived' : 'CaseRestored', data: {} }];
}

export function retagged(tags: readonly string[], add: readonly string[], remove: readonly string[]): string[] {
  const keyOf = (tag: string): string => tag.trim().replace(/^@/, '').toLowerCase();
  const kept = tags.filter((tag) => !remove.map(keyOf).includes(keyOf(tag)));
  const all = [...kept, ...add.map((tag) => tag.trim().replace(/^@/, ''))].filter(Boolean);
  return all.filter((tag, at) => all.findIndex((other) => keyOf(other) === keyOf(tag)) === at);
}
