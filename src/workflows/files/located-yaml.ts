import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CORE_SCHEMA, type Event, EVENT_ID, getScalarValue, load, mergeTag, parseEvents, YAMLException } from 'js-yaml';
import type { z } from 'zod';
import { Refusal } from '../../domain/common/refusal.js';

export type Place = readonly PropertyKey[];

export interface Flaw {
  readonly place: Place;
  readonly message: string;
}

const schema = CORE_SCHEMA.withTags(mergeTag);
const MOST_FLAWS_TOLD = 5;

const keyOf = (place: Place): string => place.map(String).join('\0');

/** The events of the key and the value at each place. An item of a list is its own key. */
function eventsByPlace(text: string): Map<string, { key: Event; value: Event; parent: Event }> {
  const found = new Map<string, { key: Event; value: Event; parent: Event }>();
  const open: { event: Event; place: Place; count: number; key?: Event }[] = [];
  for (const event of parseEvents(text, {})) {
    const parent = open.at(-1);
    let place: Place = [];
    if (event.type === EVENT_ID.POP) open.pop();
    else if (parent?.event.type === EVENT_ID.MAPPING && parent.count++ % 2 === 0) parent.key = event;
    else if (parent && parent.event.type !== EVENT_ID.DOCUMENT) {
      const { key = event } = parent;
      const name = parent.key ? key.type === EVENT_ID.SCALAR && getScalarValue(text, key) : parent.count++;
      place = [...parent.place, String(name)];
      found.set(keyOf(place), { key, value: event, parent: parent.event });
    }
    const opens = [EVENT_ID.DOCUMENT, EVENT_ID.MAPPING, EVENT_ID.SEQUENCE] as number[];
    if (opens.includes(event.type)) open.push({ event, place, count: 0 });
  }
  return found;
}

/** `lines` end with the one at which the parser gave up, which may be after the cause. */
function hintFor(lines: readonly string[], reason: string): string {
  const odd = lines.findLastIndex((line) => /(^ *|:)\u00a0/.test(line));
  if (odd >= 0) return ` Line ${odd + 1} has a no-break space, where YAML needs a plain one.`;
  return lines.at(-1)!.includes('{{') && !reason.includes('tab') ? ' Put a text with {{…}} in quotes.' : '';
}

/** A YAML or JSON file that knows on which line each of its values stands. */
export class LocatedYaml {
  readonly content: unknown;
  private events?: ReturnType<typeof eventsByPlace>;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    try {
      this.content = load(text, { schema });
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const hint = hintFor(text.split('\n').slice(0, (error.mark?.line ?? 0) + 1), error.reason);
      throw new Refusal('INVALID_INPUT', `${path}, line ${(error.mark?.line ?? 0) + 1}: ${error.reason}.${hint}`);
    }
    // Aliases can make a small file stand for an endless one.
    let budget = Math.max(text.length * 20, 1_000_000);
    JSON.stringify(this.content, (key, value: unknown) => {
      budget -= key.length + (typeof value === 'string' ? value.length : 0) + 1;
      if (budget < 0) throw new Refusal('TOO_LARGE', `${path} repeats itself too often through aliases.`);
      return value;
    });
  }

  static of(path: string, bytes: Uint8Array): LocatedYaml {
    const text = legacyHookDecode(bytes, 'utf-8');
    const damage = text.indexOf('\uFFFD');
    if (damage < 0) return new LocatedYaml(path, text);
    throw new Refusal(
      'INVALID_INPUT',
      `${path}, line ${text.slice(0, damage).split('\n').length}: this is not UTF-8. Save the file as that.`,
    );
  }

  eventsAt(place: Place): { key: Event; value: Event; parent: Event } | undefined {
    return (this.events ??= eventsByPlace(this.text)).get(keyOf(place));
  }

  /** Of the place itself or, where nothing is written there, of the nearest around it. */
  lineOf(place: Place): number {
    const key = this.eventsAt(place)?.key;
    const offset = key && ('valueStart' in key ? key.valueStart : 'start' in key ? key.start : -1);
    if (offset !== undefined && offset >= 0) return this.text.slice(0, offset).split(/\r\n?|\n/).length;
    return place.length > 0 ? this.lineOf(place.slice(0, -1)) : 1;
  }

  refuse(flaws: readonly Flaw[]): void {
    if (flaws.length === 0) return;
    const told = flaws.slice(0, MOST_FLAWS_TOLD).map(({ place, message }) => ({ line: this.lineOf(place), message }));
    const lines = told.sort((a, b) => a.line - b.line).map(({ line, message }) => `line ${line}: ${message}`);
    const more = flaws.length > told.length ? ` There are ${flaws.length - told.length} more.` : '';
    throw new Refusal('INVALID_INPUT', `${this.path}, ${lines.join(' Also ')}${more}`.replace(/\s+/g, ' '));
  }

  as<Shape extends z.ZodType>(shape: Shape): z.output<Shape> {
    this.refuse(flawsAgainst(shape, this.content, []));
    return shape.parse(this.content);
  }
}

export function flawsAgainst(shape: z.ZodType, value: unknown, at: Place): Flaw[] {
  return (shape.safeParse(value, { reportInput: true }).error?.issues ?? []).map((issue) => {
    const place = [...at, ...issue.path];
    const name = place.map(String).join('.') || 'The file';
    if (issue.code === 'unrecognized_keys') {
      return { place: [...place, issue.keys[0]!], message: `${name} cannot have "${issue.keys[0]}".` };
    }
    const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
    const isMissing = issue.input === undefined && message.startsWith('Invalid input');
    return {
      place,
      message: isMissing ? `${name} is missing.` : `${name}: ${message.replace(/^Invalid input: /, '')}.`,
    };
  });
}
