import { accessStream } from '../../domain/access/access-events.js';
import { type CaseSaved, caseStream } from '../../domain/cases/case-events.js';
import { Refusal } from '../../domain/common/refusal.js';
import type { BundlePlan, EventPlace } from '../../domain/evidence/export-events.js';
import { type DisclosedEvent, opened } from '../bundle/disclosed-event.js';
import { type EvidenceSource, pagesOf } from './evidence-source.js';
import { NEVER_WITHHELD, placeKey } from '../bundle/format.js';
import { extendOutline, type Names, namesIn, type RunOutline } from '../bundle/run-outline.js';

export interface Withholding {
  /** Entries whose payloads are withheld, and with them the blobs that they name. */
  readonly entries?: readonly number[];
  /** Entries whose frames are withheld. */
  readonly frames?: readonly number[] | 'all';
  /** Every payload, model reply and file that holds one of these, in any letter case, is withheld. */
  readonly texts?: readonly string[];
}

/** The last event of a stream that the bundle's checkpoint covers; 0 if it covers none. */
export type SealedSeq = (stream: string) => Promise<number>;

const NO_NAMES: Names = new Map();

function refuse(message: string): Refusal {
  return new Refusal('INVALID_INPUT', message);
}

/** A comparison names two: the screen, and the recorded one that it was held against. */
function framesIn(event: DisclosedEvent): readonly string[] {
  const { blobs } = event.envelope;
  return blobs.length > 0 && 'frame' in opened(event)!.data ? blobs : [];
}

/** As JSON writes it, as JSON within JSON does (a model's tool call), and as an address does. */
export function spellingsOf(text: string): string[] {
  const escape = (plain: string): string => JSON.stringify(plain).slice(1, -1);
  const inQuery = String(new URLSearchParams({ '': text })).slice(1);
  return [text, escape(text), escape(escape(text)), inQuery, encodeURIComponent(text.toWellFormed())].map((spelling) =>
    spelling.toLowerCase(),
  );
}

class Choice {
  readonly payloads = new Map<string, EventPlace>();
  readonly blobs = new Set<string>();
  readonly unfoundTexts: Set<string>;

  constructor(
    private readonly source: EvidenceSource,
    private readonly wanted: Withholding,
  ) {
    this.unfoundTexts = new Set(wanted.texts);
  }

  holdsText(content: string): boolean {
    if (!this.wanted.texts?.length) return false;
    const lower = content.toLowerCase();
    const found = this.wanted.texts.filter((text) => spellingsOf(text).some((spelling) => lower.includes(spelling)));
    for (const text of found) this.unfoundTexts.delete(text);
    return found.length > 0;
  }

  withhold({ envelope }: DisclosedEvent): void {
    const { stream, seq, type, blobs } = envelope;
    if (NEVER_WITHHELD.includes(type)) {
      throw refuse(
        `That would withhold ${placeKey(envelope)} (${type}), and endings, reviews, links and erasures are never withheld.`,
      );
    }
    this.payloads.set(placeKey(envelope), { stream, seq });
    for (const blob of blobs) this.blobs.add(blob);
  }

  checkNumbers(length: number): void {
    const { entries = [], frames = [] } = this.wanted;
    const stray = [...entries, ...(frames === 'all' ? [] : frames)].find((seq) => seq < 1 || seq > length);
    if (stray !== undefined)
      throw refuse(`The run has entries 1 to ${length}, and no entry ${stray}. See \`testimony log\`.`);
  }

  async consider(event: DisclosedEvent): Promise<void> {
    const { entries = [], frames = [], texts = [] } = this.wanted;
    const { seq, blobs } = event.envelope;
    const shown = framesIn(event);
    if (this.holdsText(event.payload!) || entries.includes(seq)) this.withhold(event);
    if (frames === 'all' || frames.includes(seq)) {
      if (frames !== 'all' && shown.length === 0) throw refuse(`Entry ${seq} has no frame to withhold.`);
      for (const frame of shown) this.blobs.add(frame);
    }
    for (const blob of shown.length > 0 || texts.length === 0 ? [] : blobs) {
      if (this.holdsText(String((await this.source.blob(blob)) ?? ''))) this.blobs.add(blob);
    }
  }
}

/** Works out what goes with these runs into their bundle, and what stays out of it. */
export async function chooseContents(
  source: EvidenceSource,
  runs: readonly EventPlace[],
  sealedSeq: SealedSeq,
  wanted: Withholding,
): Promise<Pick<BundlePlan, 'excerpts' | 'withheld'>> {
  const sealed = async ({ stream }: { stream: string }): Promise<readonly DisclosedEvent[]> =>
    source.events(stream, 0, await sealedSeq(stream));
  const choice = new Choice(source, wanted);
  const versions = new Map<string, Set<number>>();
  const actors = new Set<string>();
  const signers = new Set<string>();
  for (const { stream, seq } of runs) {
    choice.checkNumbers(seq);
    let outline!: RunOutline;
    for await (const page of pagesOf(source, { stream, seq })) {
      for (const event of page) {
        await choice.consider(event);
        actors.add(event.envelope.actor);
        outline = extendOutline(outline, event, NO_NAMES);
      }
    }
    // The case would repeat what a withheld first event says.
    if (outline.case && !choice.payloads.has(placeKey({ stream, seq: 1 }))) {
      versions.set(outline.case.id, (versions.get(outline.case.id) ?? new Set<number>()).add(outline.case.version));
    }
    for (const { signer } of outline.reviews) signers.add(signer.id);
  }

  const excerpts: DisclosedEvent[] = [];
  for (const [caseId, numbers] of versions) {
    for (const event of await sealed(caseStream(source.workspace, caseId))) {
      if (!numbers.has(opened<CaseSaved>(event)!.data.version)) continue;
      excerpts.push(event);
      if (choice.holdsText(event.payload!)) choice.withhold(event);
    }
  }
  for (const event of await sealed(accessStream(source.workspace))) {
    const [[memberId, name] = ['', '']] = namesIn([event]);
    if (!actors.has(memberId)) continue;
    excerpts.push(event);
    if (!choice.holdsText(name)) continue;
    if (signers.has(memberId)) throw refuse("That would withhold a signer's name, which is part of a review.");
    choice.withhold(event);
  }

  const [unfound] = choice.unfoundTexts;
  if (unfound !== undefined) {
    throw refuse(
      `Text ${wanted.texts!.indexOf(unfound) + 1} of those to withhold is nowhere in the evidence. Check its spelling.`,
    );
  }
  return {
    excerpts: excerpts.map(({ envelope: { stream, seq } }) => ({ stream, seq })),
    withheld: { payloads: [...choice.payloads.values()], blobs: [...choice.blobs] },
  };
}
