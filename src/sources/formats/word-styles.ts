import { DomUtils, parseDocument } from 'htmlparser2';

type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** What a paragraph says of itself. Its style says the rest. */
export interface Properties {
  style?: string;
  list?: string;
  depth?: number;
  /** Its level in the outline, from 0. Body text has 9. */
  outline?: number;
  indented?: boolean;
}

export interface Look {
  level?: number;
  item?: { list?: string; depth: number; numbered: boolean };
  indented?: boolean;
  /** It only repeats a heading, in a table of contents. */
  isContents?: boolean;
}

const NO_LIST = '0';
const BODY_TEXT = 9;
const DEEPEST_BASE = 10;

const all = (name: string, within: Parameters<typeof DomUtils.getElementsByTagName>[1]): Element[] =>
  DomUtils.getElementsByTagName(`w:${name}`, within);
const valueOf = (name: string, within: Element): string | undefined => all(name, within)[0]?.attribs['w:val'];

/** Tells headings and the items of lists from a Word file's styles and numbering. */
export class WordStyles {
  private readonly styles = new Map<string | undefined, Properties & { name: string; base?: string }>();
  /** Whether each depth of each list is numbered. */
  private readonly lists = new Map<string | undefined, boolean[]>();

  constructor(stylesXml: string, numberingXml: string) {
    for (const style of all('style', parseDocument(stylesXml, { xmlMode: true }))) {
      const parts = ['name', 'numId', 'ilvl', 'basedOn', 'outlineLvl'].map((part) => valueOf(part, style));
      const [name = '', list, depth = 0, base, outline] = parts;
      const look = { list, depth: Number(depth), outline: outline ? Number(outline) : undefined };
      this.styles.set(style.attribs['w:styleId'], { name, base, ...look });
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
    if (/^toc ?(?:\d|heading)$/i.test(name)) return { isContents: true };
    const outline = own.outline ?? this.inherited(own.style, 'outline') ?? BODY_TEXT;
    if (outline < 6) return { level: outline + 1 };
    const [, kind, rank] = /^list ?(number|bullet) ?(\d)?$/i.exec(name) ?? [];
    const list = own.list ?? this.inherited(own.style, 'list');
    if (list === NO_LIST || !(list ?? kind))
      return { indented: own.indented ?? /^list ?(?:paragraph|continue)/i.test(name) };
    const depth = own.depth ?? style?.depth ?? 0;
    const numbered = this.lists.get(list)?.[depth] ?? kind?.toLowerCase() !== 'bullet';
    return { item: { list, depth: Math.min(Math.max(depth || Number(rank ?? 1) - 1, 0), 8), numbered } };
  }

  /** A style takes what it does not set from the one that it is based on. */
  private inherited<Name extends 'outline' | 'list'>(id: string | undefined, name: Name): Properties[Name] {
    let style = this.styles.get(id);
    for (let left = DEEPEST_BASE; left > 0 && style?.base && style[name] === undefined; left--)
      style = this.styles.get(style.base);
    return style?.[name];
  }
}
