import { DomUtils, parseDocument } from 'htmlparser2';

type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** What a paragraph says of itself. Its style says the rest. */
export interface Properties {
  style?: string;
  list?: string;
  depth?: number;
}

export interface Look {
  level?: number;
  item?: { depth: number; numbered: boolean };
}

const NO_LIST = '0';

const all = (name: string, within: Parameters<typeof DomUtils.getElementsByTagName>[1]): Element[] =>
  DomUtils.getElementsByTagName(`w:${name}`, within);
const valueOf = (name: string, within: Element): string | undefined => all(name, within)[0]?.attribs['w:val'];

/** Tells headings and the items of lists from a Word file's styles and numbering. */
export class WordStyles {
  private readonly styles = new Map<string | undefined, Properties & { name: string }>();
  /** Whether each depth of each list is numbered. */
  private readonly lists = new Map<string | undefined, boolean[]>();

  constructor(stylesXml: string, numberingXml: string) {
    for (const style of all('style', parseDocument(stylesXml, { xmlMode: true }))) {
      const [name = '', list, depth = 0] = ['name', 'numId', 'ilvl'].map((part) => valueOf(part, style));
      this.styles.set(style.attribs['w:styleId'], { name, list, depth: Number(depth) });
    }
    const numbering = parseDocument(numberingXml, { xmlMode: true });
    const kinds = new Map(all('abstractNum', numbering).map((kind) => [kind.attribs['w:abstractNumId'], kind]));
    for (const list of all('num', numbering)) {
      const levels = all('lvl', kinds.get(valueOf('abstractNumId', list)) ?? []);
      this.lists.set(
        list.attribs['w:numId'],
        levels.map((level) => valueOf('numFmt', level) !== 'bullet'),
      );
    }
  }

  isStrong(style: string | undefined): boolean {
    return /^strong$/i.test(this.styles.get(style)?.name ?? style ?? '');
  }

  lookOf(own: Properties): Look {
    const style = this.styles.get(own.style);
    // Word keeps the names of its own styles in English, whatever their ids.
    const name = style?.name || own.style || '';
    const level = /^title$/i.test(name) ? '1' : /^heading ?([1-6])$/i.exec(name)?.[1];
    if (level) return { level: Number(level) };
    const [, kind, rank] = /^list ?(number|bullet) ?(\d)?$/i.exec(name) ?? [];
    const list = own.list ?? style?.list;
    if (list === NO_LIST || !(list ?? kind)) return {};
    const depth = own.depth ?? style?.depth ?? 0;
    const numbered = this.lists.get(list)?.[depth] ?? kind?.toLowerCase() !== 'bullet';
    return { item: { depth: Math.min(Math.max(depth || Number(rank ?? 1) - 1, 0), 8), numbered } };
  }
}
