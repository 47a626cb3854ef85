import type { Passage } from '../../domain/parses/extraction.js';
import { SHORTEST_SECRET } from '../../domain/secrets/known-secret.js';
import { secretsNamedIn } from '../../domain/wording/placeholders.js';
import type { SourceWarning } from '../cases/block.js';
import { likelyPasswords } from '../cases/passwords.js';
import { sentencesOf } from '../cases/typed-text.js';
import type { Prose } from '../formats/source.js';

/** No passage is longer, so that any of them fits in a piece. */
const PASSAGE = /\S(?:.{0,1500}(?=\s|$)|.{0,1500})/gsu;
const HIDDEN = /\{\{\s*hidden\s*:\s*(\d+)\s*\}\}/g;

function textOf(prose: readonly Prose[]): string {
  return prose.flatMap((part) => ('text' in part ? part.text : [])).join('\n');
}

function passwordsIn(text: string): Set<string> {
  // A line may break between a password and the word that names it, and a table keeps them in two cells.
  const readings = new Set([text, text.replace(/\s+/g, ' '), text.replaceAll(' | ', ': ')]);
  const values = [...readings].flatMap(likelyPasswords).map((value) => value.replace(/(?<=.{4})[.,;]$/, ''));
  return new Set(values.filter(({ length }) => length >= SHORTEST_SECRET));
}

/** Matches each of the values as a whole word, and any placeholder. */
function patternOf(values: ReadonlySet<string>): RegExp {
  const words = [...values]
    .sort((a, b) => b.length - a.length)
    .map((value) => String.raw`|(?<![\p{L}\p{N}])${value.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\p{L}\p{N}])`);
  return new RegExp(String.raw`\{\{[^{}]*\}\}` + words.join(''), 'gu');
}

/**
 * A source as a model may see it: with no secret's value, and no likely password. Both are hidden alike, so a source
 * whose password has since been made a secret is still the source that was paid for.
 */
export class Passages {
  readonly all: Passage[] = [];
  readonly warnings: SourceWarning[] = [];
  /** The source holds a secret's value or a likely password. */
  readonly concealed: boolean;
  private readonly hidden: string[] = [];

  constructor(given: readonly Prose[], scrub: (text: string) => string) {
    const prose = given.map((part) => ('text' in part ? { ...part, text: scrub(part.text) } : part));
    const passwords = passwordsIn(textOf(prose));
    this.concealed = passwords.size > 0 || textOf(given) !== textOf(prose);
    const pattern = patternOf(passwords);
    const hide = (found: string): string =>
      passwords.has(found) || secretsNamedIn(found).length > 0
        ? `{{hidden:${this.hidden.indexOf(found) + 1 || this.hidden.push(found)}}}`
        : found;
    const revealing = new Set<string | null>();
    prose.forEach((part, at) => {
      if ('text' in part) {
        const text = part.text.replace(pattern, hide);
        if (text !== textOf([given[at]!])) revealing.add(part.place);
        this.addText(text, part.place);
      } else if (revealing.has(part.place)) {
        this.warnings.push({ place: part.place, message: 'Its picture was not read, since it would show a password.' });
      } else this.all.push(part);
    });
  }

  /** Puts what was hidden back into a text that the model wrote. */
  readonly reveal = (text: string): string =>
    text.replace(HIDDEN, (placeholder, number: string) => this.hidden[Number(number) - 1] ?? placeholder);

  private addText(text: string, place: string | null): void {
    let opens = true;
    text.split('\n').forEach((line, at) => {
      if (!/[\p{L}\p{N}]/u.test(line)) return void (opens = true);
      for (const sentence of sentencesOf(line.trim()).flatMap((whole) => whole.match(PASSAGE) ?? [])) {
        this.all.push({ place: place ?? `line ${at + 1}`, text: sentence, opens });
        opens = false;
      }
    });
  }
}
