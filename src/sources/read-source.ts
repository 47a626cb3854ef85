import { basename, extname } from 'node:path';
import type { InputLimits } from '../domain/common/input-limits.js';
import { messageOf, Refusal } from '../domain/common/refusal.js';
import { CaseBuilder, type SourceContents } from './cases/case-builder.js';
import { megabytes, NeedsModel, NoTestFound, PROMPT_NAME, tooLarge } from './cases/refusals.js';
import { type Prose, type ProseReader, type ProseTools, type Reader, type Source, textOf } from './formats/source.js';

export { NeedsModel, NoTestFound, type SourceContents };

interface SourceFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

interface Format {
  extensions: string[];
  /** Each format's library is loaded only when a file needs it. */
  load: () => Promise<{ read: Reader; readProse?: ProseReader }>;
  /** What to do about a file in which no steps were found. */
  advice: string;
}

const LIST = 'Put them in a numbered list under a "Steps" heading.';
const COLUMNS =
  'It needs a header row with columns such as "Title", "Steps" and "Expected result", and steps under it.';
const KEYS = 'A case needs a "steps" list.';
const FORMATS: Format[] = [
  { extensions: ['.md', '.markdown'], load: () => import('./formats/markdown.js'), advice: LIST },
  { extensions: ['.txt'], load: () => import('./formats/text.js'), advice: LIST },
  { extensions: ['.docx'], load: () => import('./formats/word.js'), advice: LIST },
  { extensions: ['.csv', '.tsv'], load: () => import('./formats/csv.js'), advice: COLUMNS },
  { extensions: ['.xlsx', '.xlsm'], load: () => import('./formats/excel.js'), advice: COLUMNS },
  {
    extensions: ['.feature'],
    load: () => import('./formats/gherkin.js'),
    advice: 'It needs a scenario with Given, When or Then lines.',
  },
  { extensions: ['.json'], load: () => import('./formats/json.js'), advice: KEYS },
  { extensions: ['.yaml', '.yml'], load: () => import('./formats/yaml.js'), advice: KEYS },
];

const extensionOf = (name: string): string => extname(name).toLowerCase();
const isPdf = (name: string): boolean => extensionOf(name) === '.pdf';
const formatOf = (name: string): Format | undefined =>
  FORMATS.find(({ extensions }) => extensions.includes(extensionOf(name)));

export function isTestSource(name: string): boolean {
  // Word and Excel keep a lock file named `~$…` beside a document that is open.
  return !basename(name).startsWith('~$') && (formatOf(name) !== undefined || isPdf(name));
}

/** For callers that know a file's size before they read it. */
export function requireSourceSize(name: string, bytes: number, limits: InputLimits): void {
  if (bytes > limits.documentBytes) throw tooLarge(name, `is larger than ${megabytes(limits.documentBytes)}`);
}

export function requireReadable(name: string): void {
  if (formatOf(name) || isPdf(name)) return;
  const known = [...FORMATS.flatMap(({ extensions }) => extensions), '.pdf'].join(', ');
  throw new Refusal(
    'INVALID_INPUT',
    `${name} is not a kind of file that tests are read from. Save it as one of ${known}.`,
  );
}

async function reading<Result>(
  { name, bytes }: SourceFile,
  read: (source: Source) => Result | Promise<Result>,
): Promise<Result> {
  if (bytes.length === 0) throw new Refusal('INVALID_INPUT', `${name} is empty. Write a test's title and steps in it.`);
  try {
    return await read({ name, buffer: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = messageOf(error)
      .split(/[\n\r]/, 1)[0]
      ?.slice(0, 300);
    throw new Refusal('INVALID_INPUT', `${name} cannot be read: ${cause}`, { cause: error });
  }
}

function readAs(format: Format | undefined, file: SourceFile, limits: InputLimits): Promise<SourceContents> {
  const { name } = file;
  return reading(file, async (source) => {
    if (!format) throw new NeedsModel(name, 'a PDF');
    const builder = new CaseBuilder(name, limits);
    await (await format.load()).read(source, builder.add, limits);
    const contents = builder.finish();
    if (builder.isChangeRecord) throw new NeedsModel(name, 'a change record');
    if (contents.cases.some(({ steps }) => steps.length > 0)) return contents;
    throw format.advice === LIST && builder.readsLikeProse()
      ? new NeedsModel(name, 'prose')
      : new NoTestFound(name, format.advice);
  });
}

/** Reads a file by its structure. */
export async function readSource(file: SourceFile, limits: InputLimits): Promise<SourceContents> {
  requireSourceSize(file.name, file.bytes.length, limits);
  requireReadable(file.name);
  return readAs(formatOf(file.name), file, limits);
}

/** A prompt that is a list of steps needs no model. Any other does. */
export function readPrompt(text: string, limits: InputLimits): Promise<SourceContents> {
  return readAs(formatOf('prompt.md'), { name: PROMPT_NAME, bytes: Buffer.from(text) }, limits).catch(
    (error: unknown) =>
      Promise.reject(error instanceof NoTestFound ? new NeedsModel(PROMPT_NAME, 'prose') : (error as Error)),
  );
}

/** A file's text and scans as they stand, for a model. */
export function readProse(file: SourceFile, tools: ProseTools): Promise<Prose[]> {
  return reading(file, async (source) => {
    const format = await (isPdf(file.name) ? import('./formats/pdf.js') : formatOf(file.name)!.load());
    return format.readProse?.(source, tools) ?? [{ place: null, text: textOf(source) }];
  });
}
