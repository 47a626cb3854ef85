import type { Line } from './block.js';
import { addEntry } from './lines.js';

/** A result that what is listed under it belongs to, since neither means much alone. */
interface Caption {
  entries: string[];
  line: Line;
  isEmpty: boolean;
}

function isUnderCaption({ line: above, isEmpty }: Caption, line: Line): boolean {
  if (!above.marker) return isEmpty || line.marker !== null;
  return line.indent > above.indent + 1 && (above.text.endsWith(':') || line.marker !== null || line.literal === true);
}

/** Adds lines to lists of results, each as a result or as part of the caption above it. */
export class Captions {
  private open: Caption | undefined;

  add(entries: string[], line: Line): void {
    const { open } = this;
    if (open?.entries === entries && entries.length > 0 && isUnderCaption(open, line)) {
      entries[entries.length - 1] += `\n${line.text}`;
      open.isEmpty = false;
      return;
    }
    addEntry(entries, line);
    const isCaption = line.text.endsWith(':') || (line.marker !== null && line.text !== '');
    this.open = isCaption && !line.literal ? { entries, line, isEmpty: true } : undefined;
  }

  end(): void {
    this.open = undefined;
  }
}
