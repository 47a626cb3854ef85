import { createHash } from 'node:crypto';
import { accessStream } from '../../domain/access/access-events.js';
import type { GateQuestion } from '../../domain/changes/gate.js';
import type { BundlePlan, EventPlace } from '../../domain/evidence/export-events.js';
import { canonicalEnvelope } from '../../record/log/envelope.js';
import { signStatement } from '../attestation/dsse.js';
import { GateInputs, statementsOf } from '../attestation/statements.js';
import type { DisclosedEvent } from '../bundle/disclosed-event.js';
import {
  BLOB_FOLDER,
  BUNDLE_FORMAT,
  FILES,
  type Manifest,
  manifestNoteText,
  placeKey,
  SOURCE_FOLDER,
} from '../bundle/format.js';
import { extendOutline, type Names, namesIn, type RunOutline } from '../bundle/run-outline.js';
import { originOf, signCheckpoint } from '../notes/checkpoint.js';
import type { SigningKey } from '../notes/note-keys.js';
import { signNote } from '../notes/signed-note.js';
import { changePage } from '../report/change-page.js';
import { periodPage, runPagePath } from '../report/period-page.js';
import { type BundleFacts, pageEnd } from '../report/page.js';
import { runPage } from '../report/run-page.js';
import { consistencyOf, damaged, inclusionOf, SpanWriter, treeOf } from './bundle-proofs.js';
import { type EvidenceSource, pagesOf } from './evidence-source.js';
import type { ZipItem } from './zip-writer.js';

const BLOBS_AT_ONCE = 8;

function lineOf({ envelope, salt, payload }: DisclosedEvent): string {
  return `{"envelope":${canonicalEnvelope(envelope)},"salt":${JSON.stringify(salt)},"payload":${JSON.stringify(payload)}}\n`;
}

function json(value: unknown): string[] {
  return [`${JSON.stringify(value, null, 2)}\n`];
}

/** Makes a bundle's files one after another, holding a few events at a time. Each must be read before the next is asked for. */
export class BundleFiles {
  private readonly hashes: Record<string, string> = {};
  private readonly outlines: RunOutline[] = [];
  private readonly gateInputs = new GateInputs();
  private readonly proofs: string[] = [];
  private readonly blobs = new Set<string>();
  private readonly withheldPayloads: ReadonlySet<string>;
  private readonly origin: string;

  constructor(
    private readonly source: EvidenceSource,
    private readonly exportId: string,
    private readonly plan: BundlePlan,
    private readonly key: SigningKey,
    private readonly restoreId?: string,
  ) {
    this.withheldPayloads = new Set(plan.withheld.payloads.map(placeKey));
    this.origin = originOf(source.workspace);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<ZipItem> {
    for await (const item of this.covered()) yield this.hashed(item);
    const { subject, asOf, runs, change, withheld } = this.plan;
    const manifest: Manifest = {
      format: BUNDLE_FORMAT,
      workspace: this.source.workspace,
      exportId: this.exportId,
      key: String(this.key.verifierFor(this.origin)),
      subject,
      completeAsOf: asOf,
      runs,
      change,
      withheld,
      files: this.hashes,
    };
    const content = json(manifest);
    yield { name: FILES.manifest, content };
    yield { name: FILES.signature, content: [signNote(manifestNoteText(content[0]!), this.origin, this.key)] };
  }

  private async *covered(): AsyncGenerator<ZipItem> {
    const { source, plan } = this;
    const tree = treeOf(plan.checkpoint);
    yield {
      name: FILES.checkpoint,
      content: [signCheckpoint(originOf(source.workspace, this.restoreId), tree, this.key)],
    };

    const excerpts: DisclosedEvent[] = [];
    for (const place of plan.excerpts)
      for await (const page of this.proven(place, place.seq - 1)) excerpts.push(...page);
    const isMember = ({ envelope }: DisclosedEvent): boolean =>
      envelope.stream === accessStream(source.workspace).stream;
    const names = namesIn(excerpts);
    yield { name: FILES.cases, content: excerpts.filter((event) => !isMember(event)).map(lineOf) };
    yield { name: FILES.members, content: excerpts.filter(isMember).map(lineOf) };
    yield { name: FILES.events, content: this.eventLines(names) };
    const changeEvents: DisclosedEvent[] = [];
    if (plan.change) for await (const page of this.proven(plan.change, 0)) changeEvents.push(...page);
    yield { name: FILES.inclusion, content: this.proofs };
    yield { name: FILES.reviews, content: json(this.outlines.flatMap(({ reviews }) => reviews)) };

    if (plan.since) {
      const path = await consistencyOf(treeOf(plan.since), tree, source.subtrees);
      if (!path) throw damaged('the log does not continue the earlier checkpoint');
      yield { name: FILES.consistency, content: json({ ...plan.since, path }) };
    }
    if (plan.span) {
      const span = new SpanWriter(source, plan.span, tree);
      yield { name: FILES.envelopes, content: span.lines() };
      yield { name: FILES.span, content: json(span.proof) };
    }
    yield* this.reports(names, changeEvents);
    yield* this.blobFiles();
    for (const { sha256, parts } of plan.sources ?? [])
      yield { name: SOURCE_FOLDER + sha256, content: this.joined(parts), isBytes: true };
  }

  private async *joined(parts: readonly string[]): AsyncGenerator<Buffer> {
    for (const part of parts) yield await this.blob(part);
  }

  private async blob(hash: string): Promise<Buffer> {
    const content = await this.source.blob(hash);
    if (!content) throw damaged(`the blob ${hash} is missing`);
    return content;
  }

  private async *blobFiles(): AsyncGenerator<ZipItem> {
    for (const hash of this.plan.withheld.blobs) this.blobs.delete(hash);
    const read = async (hash: string): Promise<ZipItem> => ({
      name: BLOB_FOLDER + hash,
      content: await this.blob(hash),
    });
    const hashes = [...this.blobs];
    for (let at = 0; at < hashes.length; at += BLOBS_AT_ONCE) {
      yield* await Promise.all(hashes.slice(at, at + BLOBS_AT_ONCE).map(read));
    }
  }

  private async *eventLines(names: Names): AsyncGenerator<string> {
    for (const last of this.plan.runs) {
      const blobs = new Set<string>();
      let outline!: RunOutline;
      for await (const page of this.proven(last, 0)) {
        for (const event of page) {
          outline = extendOutline(outline, event, names);
          if (this.plan.change) this.gateInputs.take(event);
          for (const hash of event.envelope.blobs) blobs.add(hash);
        }
        yield page.map(lineOf).join('');
      }
      this.outlines.push(outline);
      if (!outline.erasure) for (const hash of blobs) this.blobs.add(hash);
    }
  }

  private *reports(names: Names, changeEvents: readonly DisclosedEvent[]): Generator<ZipItem> {
    const { plan, exportId, origin } = this;
    const key = String(this.key.verifierFor(origin));
    const facts: BundleFacts = { plan, exportId, origin, key, names, withheldBlobs: new Set(plan.withheld.blobs) };
    const { subject } = plan;
    if (subject.kind === 'change') yield* this.ofChange(subject, changeEvents, facts);
    if (subject.kind === 'period') yield { name: FILES.report, content: periodPage(subject, this.outlines, facts) };
    for (const [index, last] of plan.runs.entries()) {
      const outline = this.outlines[index]!;
      const content = runPage(outline, () => this.disclosed(last, 0), facts);
      yield { name: subject.kind === 'run' ? FILES.report : runPagePath(outline), content };
    }
  }

  private *ofChange(question: GateQuestion, events: readonly DisclosedEvent[], facts: BundleFacts): Generator<ZipItem> {
    const { asOf } = this.plan;
    const { known, gate } = this.gateInputs.decide(events, question);
    yield { name: FILES.change, content: events.map(lineOf) };
    for (const [name, statement] of Object.entries(statementsOf(gate, this.outlines, events.at(-1)!.hash, asOf)))
      yield { name, content: json(signStatement(statement, this.origin, this.key)) };
    const page = changePage({ known, gate, names: facts.names, asOf, pathOf: runPagePath });
    yield { name: FILES.report, content: [page, pageEnd(facts)] };
  }

  /** Everything else here sees events only through this, so no derived file can repeat what is withheld. */
  private async *disclosed(last: EventPlace, after: number): AsyncGenerator<DisclosedEvent[]> {
    for await (const page of pagesOf(this.source, last, after)) {
      yield page.map((event) =>
        this.withheldPayloads.has(placeKey(event.envelope)) ? { ...event, salt: null, payload: null } : event,
      );
    }
  }

  /** The last event's proof serves for those before it, whose hashes it chains. */
  private async *proven(last: EventPlace, after: number): AsyncGenerator<DisclosedEvent[]> {
    let page: DisclosedEvent[] = [];
    for await (page of this.disclosed(last, after)) yield page;
    this.proofs.push(`${JSON.stringify(await inclusionOf(this.source, page.at(-1)!, treeOf(this.plan.checkpoint)))}\n`);
  }

  private hashed({ name, content, isBytes }: ZipItem): ZipItem {
    const { hashes } = this;
    if (Buffer.isBuffer(content)) {
      hashes[name] = name.slice(BLOB_FOLDER.length);
      return { name, content };
    }
    async function* passing(chunks: Exclude<ZipItem['content'], Buffer>): AsyncGenerator<string | Buffer> {
      const hash = createHash('sha256');
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
      hashes[name] = hash.digest('hex');
    }
    return { name, content: passing(content), isBytes };
  }
}

/** Makes every file and keeps none, so that damage is refused in words before a download has begun. */
export async function rehearse(files: BundleFiles): Promise<void> {
  for await (const { content } of files) if (!Buffer.isBuffer(content)) for await (const chunk of content) void chunk;
}
