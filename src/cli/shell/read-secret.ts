import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';

/** A value from standard input, without the line break that ends it. A terminal does not show what is typed. */
export async function readSecret(prompt: string): Promise<string> {
  if (!process.stdin.isTTY) {
    // Windows shells save a file as UTF-16.
    const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
    return legacyHookDecode(await buffer(process.stdin)).replace(/\r?\n$/, '');
  }
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(prompt);
  try {
    return await terminal.question('');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
