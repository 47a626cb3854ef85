const VALUE = /\{\{\s*([\p{L}_][\p{L}\p{N}_ .-]*?)\s*\}\}/gu;
export const SECRET_PLACEHOLDER = /\{\{\s*secret\s*:\s*([^{}\s]+)\s*\}\}/gi;

export function secretsNamedIn(text: string): string[] {
  return [...new Set([...text.matchAll(SECRET_PLACEHOLDER)].map((match) => match[1]!.toLowerCase()))];
}

function lookUp(values: Readonly<Record<string, string>>, name: string): string | undefined {
  return Object.entries(values).findLast(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** Names are looked up in any letter case, and the last wins: so the newest value goes last. */
export function withValue(
  values: Readonly<Record<string, string>>,
  name: string,
  value: string,
): Record<string, string> {
  return Object.fromEntries([...Object.entries(values).filter(([key]) => key !== name), [name, value] as const]);
}

/** Puts remembered values and parameters into every text of `value`. Unknown names stay, and are listed. */
export function fillIn<Value>(
  value: Value,
  values: Readonly<Record<string, string>>,
): { filled: Value; unknown: string[] } {
  const unknown: string[] = [];
  const fillText = (text: string): string =>
    text.replace(VALUE, (placeholder, name: string) => {
      const found = lookUp(values, name);
      if (found === undefined) unknown.push(name);
      return found ?? placeholder;
    });
  const filled = JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? fillText(part) : part,
  ) as Value;
  return { filled, unknown };
}
