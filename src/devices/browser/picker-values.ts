import { ActionFailed } from '../action-failed.js';

const EXAMPLES: Record<string, string> = {
  date: '2027-03-15',
  time: '14:30',
  'datetime-local': '2027-03-15 14:30',
  month: '2027-03',
  week: '2027-W11',
  color: '#ff8800',
  range: '50',
};

/** Inputs that are set with a picker, whose order of parts depends on the machine, and so not typed into. */
export function isPicker(type: string): boolean {
  return type in EXAMPLES;
}

function two(part: string | number): string {
  return String(part).padStart(2, '0');
}

function monthNumber(name: string, locale: string): number | null {
  for (const language of [locale, 'en']) {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    const months = Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2000, month)).toLowerCase());
    const fitting = months.filter((month) => month.startsWith(name.toLowerCase()));
    if (fitting.length === 1) return months.indexOf(fitting[0]!) + 1;
  }
  return null;
}

function isoDate(text: string, locale: string): string | null {
  const numbers = text.match(/\d+/g) ?? [];
  const year = numbers.find((part) => part.length === 4);
  const [first, second, extra] = numbers.filter((part) => part.length <= 2);
  const name = /\p{L}{3,}/u.exec(text)?.[0];
  const named = name === undefined ? null : monthNumber(name, locale);
  if (!year || extra || (name && (!named || second))) return null;
  if (named) return [year, two(named), ...(first ? [two(first)] : [])].join('-');
  if (!first || !second) return first ? `${year}-${two(first)}` : null;
  if (numbers[0] === year || Number(second) > 12) return `${year}-${two(first)}-${two(second)}`;
  // Dots are used only with the day first.
  if (Number(first) > 12 || Number(first) === Number(second) || text.includes('.'))
    return `${year}-${two(second)}-${two(first)}`;
  const readings = `${year}-${two(first)}-${two(second)} or ${year}-${two(second)}-${two(first)}`;
  throw new ActionFailed('unsupported', `"${text}" could be two different days; write ${readings}.`);
}

function isoTime(text: string): string | null {
  const [, hour, minute = '00', second = '', half] =
    /^(\d\d?)(?::(\d\d))?(:\d\d)? ?(?:([ap])\.?m\.?)?$/i.exec(text) ?? [];
  if (!hour || (half ? Number(hour) > 12 : !text.includes(':'))) return null;
  return `${two(half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour)}:${minute}${second}`;
}

/** The text in the form that the input stores, or as it is where it cannot be read. */
export function pickerValue(type: string, typed: string, locale: string): string {
  const text = typed.trim();
  if (type === 'date' || type === 'month') return isoDate(text, locale) ?? text;
  if (type === 'time') return isoTime(text) ?? text;
  const [, day, hour] = (type === 'datetime-local' && /^(.+?)(?:T|,? (?:at )?)(\d\d?:.+)$/.exec(text)) || [];
  return day && hour ? `${isoDate(day, locale)}T${isoTime(hour)}` : text;
}

export function pickerExample(type: string): string {
  return EXAMPLES[type] ?? '';
}
