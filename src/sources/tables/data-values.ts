import type { Emit, Slot } from '../cases/block.js';
import { fieldNamed } from '../cases/names.js';
import { isObject, textIn } from './data-steps.js';
import { fragmentText } from './rich-text.js';
import { slotOf } from './slots.js';

/** Gives the ledger every value of JSON or YAML, under the nearest key that says what it is. */
export class DataValues {
  private readonly slots = new Map<string, Slot>();

  /** `documents` are the texts that another reader accounts for. */
  constructor(
    private readonly emit: Emit,
    private readonly documents: { has: (text: string) => boolean } = new Set(),
  ) {}

  note(value: unknown, path: string, slot = this.slotOf('', false), isInSteps = false): void {
    if (Array.isArray(value)) return value.forEach((item, at) => this.note(item, `${path}[${at}]`, slot, isInSteps));
    if (typeof value === 'string' && this.documents.has(value)) return;
    const place = path || 'the top level';
    if (!isObject(value))
      return this.emit({ kind: 'values', texts: [fragmentText(textIn(value))], slots: [slot], place });
    for (const [name, inner] of Object.entries(value)) {
      const inside = path ? `${path}.${name}` : name;
      const own = this.slotOf(name, isInSteps);
      // It only counts the items of a list.
      if (path.endsWith(']') && /^(?:id|step)/i.test(name) && /^\d+$/.test(textIn(inner))) continue;
      // A key may be a sentence itself.
      if (name.includes(' ') && !fieldNamed(name))
        this.emit({ kind: 'values', texts: [name], slots: [this.slotOf('', false)], place: inside });
      const isPartOfValue = slot.role === 'record' || /expect|clean|teardown/i.test(slot.name);
      this.note(inner, inside, isPartOfValue ? slot : own, isInSteps || (own.role === 'part' && /step/i.test(name)));
    }
  }

  /** In a step, a key of no known name holds its data. */
  private slotOf(name: string, isInSteps: boolean): Slot {
    const key = `${isInSteps} ${name}`;
    let slot = this.slots.get(key);
    if (!slot) {
      slot = slotOf('key', name, name ? fieldNamed(name) : 'description');
      if (isInSteps && slot.role !== 'part' && slot.role !== 'record') slot.role = 'input';
      this.slots.set(key, slot);
    }
    return slot;
  }
}
