import escapeHtml from 'escape-html';
import { spellOutUnseen } from '../../domain/common/spell-out.js';

/** HTML that is ours. Anything else that goes into a page is text. */
export class Markup {
  constructor(readonly html: string) {}
}

type Part = Markup | string | number | null | undefined | false | readonly Part[];

function render(part: Part): string {
  if (part instanceof Markup) return part.html;
  if (Array.isArray(part)) return part.map(render).join('');
  if (part == null || part === false) return '';
  return spellOutUnseen(escapeHtml(`${part as string | number}`).replace(/\r\n?/g, '\n'));
}

export function markup(ours: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(ours.reduce((html, piece, index) => html + render(parts[index - 1]) + piece));
}

/** A list of terms, without those that have no value. */
export function terms(values: Record<string, Part>): Markup {
  const given = Object.entries(values).filter(([, value]) => render(value) !== '');
  return markup`<dl>${given.map(([term, value]) => markup`<dt>${term}</dt><dd>${value}</dd>`)}</dl>`;
}

export function table(headings: readonly string[], rows: readonly (readonly Part[])[]): Markup {
  const body = rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<div class="wide"><table><thead><tr>${headings.map((heading) => markup`<th>${heading}</th>`)}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function badge(word: string): Markup {
  return markup`<span class="badge" data-is="${word}">${word}</span>`;
}

export function moment(time: string): Markup {
  return markup`<time datetime="${time}">${time.slice(0, 19).replace('T', ' ')} UTC</time>`;
}
