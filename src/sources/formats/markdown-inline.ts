import MarkdownIt from 'markdown-it';
import { QUOTED } from '../cases/typed-text.js';

export const markdown = new MarkdownIt({ html: true }).disable(['reference', 'table']);

const HOLE = '\uE000';
/** Beside quotes: bare URLs, Windows paths, and stars inside a word or a sum. */
const KEPT = new RegExp(
  `${QUOTED.source}|${HOLE}|(?<![(<\\[])\\bhttps?://[^\\s<>\\]]*[^\\s<>\\]*_]|\\b[A-Z]:\\\\\\S*[^\\s*_]|(?<=[\\p{L}\\p{N}])\\*(?=[\\p{L}\\p{N}])`,
  'gu',
);
const FORMATTING =
  /^<(?:!--|\/?(?:b|i|u|em|strong|kbd|code|span|div|p|font|mark|sub|sup|a|details|summary|center)[\s/>])/i;

/** Drops Markdown's marks from a line, and leaves what is quoted exactly as it was typed. */
export function plainText(source: string): string {
  if (!/[*_\\&<[~]/.test(source)) return source;
  const kept: string[] = [];
  const masked = source.replace(KEPT, (span) => `"${HOLE}${kept.push(span) - 1}"`);
  let text = '';
  let link = { href: '', from: 0 };
  for (const token of markdown.parseInline(masked, {})[0]?.children ?? []) {
    if (token.type === 'link_open') link = { href: String(token.attrGet('href') ?? ''), from: text.length };
    else if (token.type === 'link_close')
      text += /^(#|mailto:|$)/.test(link.href) || text.slice(link.from).includes('://') ? '' : ` (${link.href})`;
    else if (token.type.endsWith('break')) text += '\n';
    else if (token.type === 'image') text += `${token.content} (${token.attrGet('src')})`;
    else if (token.type !== 'html_inline' || !FORMATTING.test(token.content)) text += token.content;
  }
  // People leave a space before a closing mark, or forget it, and Markdown then shows both.
  const stray = /^(?:\*{1,3}|_{1,2})(?=\p{Lu})/u.exec(text)?.[0];
  if (stray)
    text = text
      .slice(stray.length)
      .replace(stray, (mark, at: number, rest: string) =>
        at + mark.length === rest.length || /: ?$/.test(rest.slice(0, at)) ? '' : mark,
      );
  return text
    .replace(new RegExp(`(?:"${HOLE}|%22%EE%80%80)(\\d+)(?:"|%22)`, 'g'), (_, at: string) => kept[Number(at)] ?? '')
    .trim();
}
