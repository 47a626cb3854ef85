import type { Command } from 'commander';
import { isRefusal, Refusal } from '../../domain/common/refusal.js';
import { Config } from '../../features/platform/config.js';
import type { SourceContents } from '../../sources/cases/case-builder.js';
import type { SourceParser } from '../client/source-parser.js';
import { describeCase } from '../shell/describe-case.js';
import { type ParserOptions, withParserOptions } from '../shell/options.js';
import { print, tell } from '../shell/output.js';
import { folderRoleOf } from '../shell/project-folders.js';

async function readPrompt(text: string, parser: SourceParser, { limits }: Config): Promise<SourceContents> {
  if (parser.asProse) return parser.prompt(text);
  try {
    const contents = await (await import('../../sources/read-source.js')).readPrompt(text, limits);
    const { withFlag } = await import('../shell/test-files.js');
    for (const { place, message } of contents.warnings) tell(`${place}: ${withFlag(message)}`);
    return contents;
  } catch (error) {
    if (!isRefusal(error, 'NEEDS_MODEL')) throw error;
    return parser.prompt(text, error);
  }
}

async function showCases(source: string | undefined, prompt: string | undefined, command: Command): Promise<void> {
  const config = new Config();
  const [{ readTestSource, withFlag }, { SourceParser }] = await Promise.all([
    import('../shell/test-files.js'),
    import('../client/source-parser.js'),
  ]);
  const parser = new SourceParser(command, config);
  const role = source === undefined ? undefined : folderRoleOf(source);
  const { cases, warnings } =
    source === undefined
      ? await readPrompt(prompt!, parser, config)
      : role === 'rules'
        ? { cases: [], warnings: [] }
        : await readTestSource(source, config.limits, parser, withFlag);
  const [parse] = parser.parses;
  // A folder's own files hold no test case.
  const found = role ? { cases: [], role, steps: cases.flatMap(({ steps }) => steps) } : { cases };
  print(command, { ...found, warnings, parse }, () => [
    ...(role ? [`This is the ${role} of its folder, and not a test.`] : []),
    ...cases.flatMap((testCase) => describeCase(testCase, parse !== undefined)),
  ]);
}

export function addParse(program: Command): void {
  const parse = program
    .command('parse')
    .description('show the test cases in a file, a video, a link or a prompt, and save none')
    .argument('[source]')
    .option('--model <provider:name>', 'the parser model, unless the source has been read before');
  withParserOptions(parse)
    .option('--frames <folder>', 'write there the frames that a model would be shown of a video, and call none')
    .action(async (source: string | undefined, options: ParserOptions & { frames?: string }, command: Command) => {
      if ((source === undefined) === (options.prompt === undefined))
        throw new Refusal('INVALID_INPUT', 'Name a file or a link, or give --prompt, but not both.');
      if (options.frames === undefined) return showCases(source, options.prompt, command);
      const { writeFrames } = await import('../shell/write-frames.js');
      const frames = await writeFrames(source ?? 'The prompt', options.frames, new Config());
      print(command, { frames }, () => frames.map(({ place, file }) => `${place.padEnd(10)} ${file}`));
    });
}
