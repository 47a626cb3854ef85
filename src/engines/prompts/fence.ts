/** Marks text as data. Only our own tags are escaped, so that markup which a step says to type stays exact. */
export function fence(name: string, text: string): string {
  // Providers refuse a request that holds half of a surrogate pair, as text cut to a length may.
  const inert = text.toWellFormed().replace(/<(?=[\s/]{0,20}testimony:)/gi, '&lt;');
  return `<testimony:${name}>\n${inert}\n</testimony:${name}>`;
}
