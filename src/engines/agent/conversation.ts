import type { Action } from '../../domain/devices/action.js';
import type { Frame } from '../../domain/devices/frame.js';
import { rescale } from '../../domain/devices/scale.js';
import type { CallResult, ModelRequest, Turn } from '../../domain/models/model.js';
import type { AgentCall } from '../../domain/models/replies.js';
import { imageSpace, type ImageSpace } from '../images/image-space.js';
import type { Picture, Pictures } from '../images/pictures.js';
import { fence } from '../prompts/fence.js';
import { TEMPLATES } from '../prompts/templates.js';
import type { Dialect, Entry, Part, Reading, ShownResult } from './dialect.js';

const SAYS = TEMPLATES.act;

/**
 * Chooses what the agent is shown of its turns. An entry depends on the turns before it and never on those after:
 * otherwise a request would stop being the start of the next, which loses the cache and breaks signed thinking.
 */
export class Conversation {
  readonly entries: Entry[] = [];
  /** That of the last screen shown, which is the one that the agent points at. */
  space: ImageSpace;
  private latest: Frame | null = null;
  private shown: { blob: string | null; zoomedSince: boolean } = { blob: null, zoomedSince: false };

  constructor(
    private readonly request: ModelRequest,
    private readonly pictures: Pictures,
    private readonly dialect: Pick<Dialect<unknown>, 'read'>,
  ) {
    this.space = imageSpace(request.screen, pictures.limits);
  }

  async add(turns: readonly Turn[]): Promise<void> {
    const replies = await Promise.all(
      turns.map(async (turn) => (turn.kind === 'reply' ? this.request.readBlob(turn.raw) : undefined)),
    );
    for (const [index, turn] of turns.entries()) {
      if (turn.kind === 'instruction') {
        this.latest = turn.frame;
        this.entries.push({
          kind: 'instruction',
          parts: [fence('instruction', turn.text), await this.currentScreen()],
        });
      } else if (turn.kind === 'reply') {
        const next = turns[index + 1];
        const raw: unknown = JSON.parse(new TextDecoder().decode(replies[index]));
        await this.addExchange(raw, next?.kind === 'results' ? next.results : []);
      }
    }
  }

  private async addExchange(raw: unknown, answers: readonly CallResult[]): Promise<void> {
    const reading = this.dialect.read(raw, this.space);
    const results: ShownResult[] = [];
    let screenOwed = false;
    for (const answer of answers) {
      const call = reading.calls.find(({ id }) => id === answer.callId);
      if (call?.kind === 'computer' || answer.frame) this.latest = answer.frame;
      const result = await this.show(answer, call, reading);
      results.push(result);
      if (result.picture) screenOwed = !this.latest || this.latest.blob !== this.shown.blob;
      else if (call?.kind === 'computer') screenOwed = true;
    }
    this.entries.push({ kind: 'exchange', raw, results, closing: screenOwed ? await this.currentScreen() : null });
  }

  private async show(answer: CallResult, call: AgentCall | undefined, reading: Reading): Promise<ShownResult> {
    const { frame, ...result } = { ...answer, text: answer.text.toWellFormed(), picture: null };
    const action: Action | undefined = call?.kind === 'computer' ? call.actions.at(-1)?.action : undefined;
    if (reading.pictured?.includes(result.callId)) {
      const text = call?.kind === 'computer' && !action ? `${SAYS.invalidBatch} ${result.text}` : result.text;
      return { ...result, text, picture: await (this.latest ? this.screen(this.latest) : this.blank()) };
    }
    if (result.status !== 'done') return result;
    if (action?.kind === 'cursorPosition') return { ...result, text: this.inImagePixels(result.text) };
    if (action?.kind !== 'screenshot' && action?.kind !== 'zoom') return result;
    if (!frame) return { ...result, status: 'failed' };
    if (action.kind === 'screenshot') return { ...result, picture: await this.screen(frame) };
    this.shown.zoomedSince = true;
    return { ...result, picture: await this.pictures.zoom(frame, action.from, action.to) };
  }

  private async currentScreen(): Promise<Part> {
    if (!this.latest) return SAYS.noScreen;
    const justShown = this.latest.blob === this.shown.blob && !this.shown.zoomedSince;
    return justShown ? SAYS.sameScreen : this.screen(this.latest);
  }

  private screen(frame: Frame): Promise<Picture> {
    this.shown = { blob: frame.blob, zoomedSince: false };
    this.space = imageSpace(frame, this.pictures.limits);
    return this.pictures.screen(frame);
  }

  private blank(): Promise<Picture> {
    this.shown = { blob: null, zoomedSince: false };
    return this.pictures.blank(this.space.device);
  }

  /** The device gives the pointer's position as the first two numbers of its text. */
  private inImagePixels(text: string): string {
    return text.replace(/(\d+(?:\.\d+)?)([^\d.]+)(\d+(?:\.\d+)?)/, (_, x: string, between: string, y: string) => {
      const point = rescale({ x: Number(x), y: Number(y) }, this.space.device, this.space.image);
      return `${point.x}${between}${point.y}`;
    });
  }
}

/** Never empty, and plain about a failure, for APIs whose results have no error flag. */
export function resultText({ status, text }: ShownResult): string {
  if (status === 'done') return text.trim() || SAYS.done;
  return `${status === 'failed' ? SAYS.failed : SAYS.notDone} ${text}`.trim();
}
