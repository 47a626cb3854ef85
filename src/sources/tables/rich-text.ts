import { DomUtils, parseDocument } from 'htmlparser2';
import { splitOutsideQuotes, withPlainSpaces } from '../cases/typed-text.js';

type Node = ReturnType<typeof parseDocument>['children'][number];
type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

export interface Paragraph {
  /** With the indent and marker that a person would have typed. */
  text: string;
  bold: boolean;
  level?: number;
  /** It follows a line break inside one paragraph. */
  broken?: boolean;
  /** Its rows, each cell of which has paragraphs. */
  table?: Paragraph[][][];
}

const elementsIn = (parent: Element, name: RegExp): Element[] =>
  parent.children.filter((node): node is Element => 'attribs' in node && name.test(node.name));

function paragraphsOf(nodes: Node[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: Paragraph = { text: '', bold: true };
  let marker = '';
  const close = (): void => {
    if (open.text.trim()) {
      paragraphs.push({ ...open, text: marker + open.text.trimEnd() });
      marker = ' '.repeat(marker.length);
    }
    open = { text: '', bold: true };
  };
  const visit = (node: Node, depth: number, bold: boolean): void => {
    if (!('attribs' in node)) {
      const text = withPlainSpaces(DomUtils.textContent(node)).replace(/\n\s*/g, ' ');
      open.text += text;
      open.bold &&= bold || !text.trim();
      return;
    }
    const { name, children } = node;
    const isBlock = /^(p|div|h[1-6]|[ou]l|li|br|table|pre|blockquote)$/.test(name);
    if (isBlock) close();
    if (name === 'table') return void paragraphs.push({ ...open, table: rowsOf(node) });
    if (/^h\d$/.test(name)) open.level = Number(name[1]);
    if (name === 'ol' || name === 'ul') {
      elementsIn(node, /./).forEach((item, at) => {
        marker = '    '.repeat(depth) + (name === 'ol' && depth === 0 ? `${at + 1}. ` : '- ');
        visit(item, depth + 1, bold);
      });
      marker = '    '.repeat(depth);
    } else for (const child of children) visit(child, depth, bold || name === 'strong' || name === 'b');
    if (isBlock) close();
    if (name === 'br') open.broken = true;
  };
  for (const node of nodes) visit(node, 0, false);
  close();
  return paragraphs;
}

/** A table's cells by column. A merged cell stands in its first column and row, and leaves the others empty. */
function rowsOf(table: Element): Paragraph[][][] {
  const rows = [table, ...elementsIn(table, /^t(head|body|foot)$/)].flatMap((part) => elementsIn(part, /^tr$/));
  const takenUntil: number[] = [];
  return rows.map((row, at) => {
    const cells: Paragraph[][] = [];
    for (const cell of elementsIn(row, /^t[dh]$/)) {
      while ((takenUntil[cells.length] ?? 0) > at) cells.push([]);
      for (let span = 0; span < Math.min(Number(cell.attribs.colspan) || 1, 64); span++) {
        takenUntil[cells.length] = at + (Number(cell.attribs.rowspan) || 1);
        cells.push(span === 0 ? paragraphsOf(cell.children) : []);
      }
    }
    return cells;
  });
}

export const textOfParagraphs = (paragraphs: Paragraph[]): string =>
  paragraphs
    .flatMap(({ text, table }) => (table ? table.map((row) => row.map(textOfParagraphs).join(' | ')) : text))
    .join('\n');

export const paragraphsIn = (html: string): Paragraph[] => paragraphsOf(parseDocument(html).children);

export const plainTextOf = (html: string): string => textOfParagraphs(paragraphsIn(html));

/** Test tools export their rich text fields as HTML. Any other value is left as it is, tags and all. */
export function valueText(value: string): string {
  return /^\s*<(p|div|[ou]l|span)[ >]/i.test(value) && /<\/\w+>\s*$/.test(value.slice(-40))
    ? plainTextOf(value)
    : value;
}

/** A cell's line breaks may be written as they are in a Markdown table, or as an editor shows them. */
export function cellText(cell: string): string {
  return /[<¶]/.test(cell) ? splitOutsideQuotes(valueText(cell), /<br\s*\/?>\n?|(?<=\S)¶/gi).join('\n') : cell;
}

/** For a tool that writes HTML with no paragraph around it. */
export function fragmentText(cell: string): string {
  const isHtml = /<br\s*\/?>|<\/(?:strong|em|[biua]|span|li|table)>|&(?:quot|amp|nbsp|lt|gt|#\d+);/.test(cell);
  return isHtml ? plainTextOf(cell.replaceAll('\n', '<br>')) : cell;
}

/** For a tool that escapes its plain text as if it were HTML. */
export const unescaped = (cell: string): string =>
  cell.replace(/&(?:quot|amp|lt|gt|#\d+);/g, (entity) => DomUtils.textContent(parseDocument(entity)));
