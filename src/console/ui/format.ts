const NOTHING = '–';
const UPPER_CASE = /\b(ai|api|totp|html|json|ctrf|csv)\b/gi;

/** `AI_MISJUDGED` and `maxSteps` as "AI misjudged" and "Max steps". */
export function words(code: string): string {
  const spaced = code
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return (spaced.charAt(0).toUpperCase() + spaced.slice(1)).replace(UPPER_CASE, (word) => word.toUpperCase());
}

export function count(value: number): string {
  return value.toLocaleString();
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** Null is a cost that is not known, which is not a cost of nothing. */
export function dollars(amount: string | number | null): string {
  if (amount === null) return 'No price';
  const value = Number(amount);
  const digits =
    value > 0 && value < 0.01
      ? { maximumSignificantDigits: 2 }
      : { maximumFractionDigits: value < 0.1 ? 4 : value < 1 ? 3 : 2 };
  return value.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}

/** Only all is 100%, and only none is 0%. */
export function percent(share: number | null): string {
  if (share === null) return NOTHING;
  if (share > 0 && share < 0.005) return '<1%';
  return share >= 0.995 && share < 1 ? '>99%' : `${Math.round(share * 100)}%`;
}

export function duration(ms: number | null): string {
  if (ms === null) return NOTHING;
  if (ms < 9_950) return `${(Math.max(ms, 0) / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min ${seconds % 60} s`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const THIS_YEAR = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export function moment(time: string): string {
  const date = new Date(time);
  return (date.getFullYear() === new Date().getFullYear() ? THIS_YEAR : MOMENT).format(date);
}

export const exactly = (time: string): string => EXACT.format(new Date(time));
export const clock = (time: string): string => CLOCK.format(new Date(time));

/** What a person typed as a list, with commas or on lines. */
export function listOf(text: string, separator = /[,\n]/): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function options<Value extends string>(values: readonly Value[]): { value: Value; label: string }[] {
  return values.map((value) => ({ value, label: words(value) }));
}

/** Every value of one of the schema's enums, in its order, but with "Other" last. */
export function everyOption<Value extends string>(values: Record<string, Value>): { value: Value; label: string }[] {
  return options(Object.values(values).toSorted((one, other) => Number(one === 'OTHER') - Number(other === 'OTHER')));
}
