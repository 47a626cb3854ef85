import { Column, Entity, type EntityManager, Index, PrimaryColumn } from 'typeorm';
import { DEPLOYMENT_STREAM, type DeploymentEvent } from '../src/domain/access/access-events.js';
import { ADMINISTRATIVE_TELLERS } from '../src/domain/governance/administrative-decisions.js';
import {
  type Account,
  type DecisionKind,
  RUN_TELLERS,
  type State,
  tellingOf,
} from '../src/domain/governance/decisions.js';
import type { Recorded } from '../src/domain/log/event.js';
import { runIdOf } from '../src/domain/runs/run-events.js';
import { type Projection, saveRows, storable } from '../src/record/projections/projection.js';

const version = 1;

@Entity(`decisions_v${version}`)
@Index(['workspace', 'time', 'id'])
@Index(['workspace', 'kind', 'time'])
@Index(['runId'])
@Index(['subject', 'seq'], { where: 'subject is not null' })
@Index(['words'], { type: 'gin' })
export class DecisionRow {
  /** The stream and the place in it, so that entries of one instant sort as they were recorded. */
  @PrimaryColumn('text') id!: string;
  @PrimaryColumn('uuid') workspace!: string;
  @Column('timestamptz') time!: Date;
  @Column('text') kind!: DecisionKind;
  @Column('text') event!: string;
  @Column('text') actor!: string;
  @Column('uuid', { nullable: true }) runId!: string | null;
  @Column('integer') seq!: number;
  @Column('text') hash!: string;
  @Column('text', { nullable: true }) subject!: string | null;
  @Column('simple-json') account!: Account;
  @Column('tsvector', { select: false }) words!: string;
}

export const TELLERS = { ...RUN_TELLERS, ...ADMINISTRATIVE_TELLERS };
export const SEARCH_LANGUAGE = 'every_english_word';

/** A search vector holds a megabyte at most. */
const SEARCHED_LENGTH = 50_000;

/** PostgreSQL would keep a path or an address as one word, and in its C locale it knows the case of ASCII alone. */
export function searchable(text: string): string {
  return text
    .slice(0, SEARCHED_LENGTH)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[“”]/g, '"')
    .replace(/[^\p{L}\p{M}\p{N}"-]+|(?<=[\p{L}\p{M}\p{N}"])-/gu, ' ');
}

function wordsOf({ kind, text, before, after }: Account): string {
  const states = kind === 'VERDICT' || kind === 'REVIEW' ? [after] : [before, after];
  const values: string[] = [];
  JSON.stringify(states, (_name, value: unknown) => (typeof value === 'string' && values.push(value), value));
  return searchable([text, ...values].join(' ')).replaceAll('-', ' ');
}

async function lastStates(db: EntityManager, subjects: readonly string[]): Promise<Map<string, State>> {
  if (subjects.length === 0) return new Map();
  const rows = await db.query<{ subject: string; account: string }[]>(
    `select wanted as subject, account from unnest($1::text[]) wanted,
     lateral (select account from decisions_v${version} where subject = wanted order by seq desc limit 1) latest`,
    [subjects],
  );
  return new Map(rows.map(({ subject, account }) => [subject, (JSON.parse(account) as Account).after ?? null]));
}

/** What is done to the whole deployment is told in each workspace that there was at the time. */
async function readersOf(db: EntityManager, event: Recorded, unsaved: readonly DecisionRow[]): Promise<string[]> {
  if (event.type === 'WorkspaceCreated' || event.type === 'WorkspaceRenamed')
    return [(event as Recorded<DeploymentEvent>).data.workspaceId];
  if (event.workspace !== DEPLOYMENT_STREAM.workspace) return [event.workspace];
  const saved = await db.findBy(DecisionRow, { event: 'WorkspaceCreated' });
  return [...saved, ...unsaved].filter((row) => row.event === 'WorkspaceCreated').map((row) => row.workspace);
}

export const decisionsProjection: Projection = {
  name: 'decisions',
  version,
  entities: [DecisionRow],
  takes: (event) => tellingOf(TELLERS, event) !== undefined,

  async apply({ events }, db) {
    const told = events.map((event) => {
      const telling = tellingOf(TELLERS, event)!;
      const subject = telling.subject === undefined ? null : storable(`${event.stream} ${telling.subject}`);
      return { event, telling, subject };
    });
    const states = await lastStates(db, [...new Set(told.flatMap(({ subject }) => subject ?? []))]);
    const rows: DecisionRow[] = [];
    for (const { event, telling, subject } of told) {
      const { stream, seq, hash, type, time, actor } = event;
      const account = telling.tell((subject && states.get(subject)) ?? null);
      if (subject) states.set(subject, account.after ?? null);
      const id = `${stream}/${String(seq).padStart(9, '0')}`;
      const row = { id, time: new Date(time), event: type, actor, runId: runIdOf(event), seq, hash, subject, account };
      for (const workspace of await readersOf(db, event, rows))
        rows.push({ ...row, workspace, kind: account.kind, words: wordsOf(account) });
    }
    const vectors = await db.query<{ vector: string }[]>(
      `select to_tsvector('${SEARCH_LANGUAGE}', words) as vector from unnest($1::text[]) words`,
      [rows.map(({ words }) => words)],
    );
    await saveRows(
      db,
      DecisionRow,
      rows.map((row, index) => ({ ...row, words: vectors[index]!.vector })),
    );
  },
};
