import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { type Api, OR_REFUSAL, withApi } from '../client/api.js';
import { checkpointFrom, entryNumbers, instant } from '../shell/evidence-options.js';
import { repeated } from '../shell/options.js';
import { plural, print } from '../shell/output.js';
import { writeWhole } from '../shell/write-whole.js';

const EXPORT = `mutation ($input: EvidenceExportInput!) {
  evidenceExport(input: $input) {
    ... on Export { id url runId from to change completeAsOf checkpointSize runs withheldPayloads withheldBlobs }
    ${OR_REFUSAL}
  }
}`;

interface Options {
  out: string;
  from?: string;
  to?: string;
  change?: string;
  build?: string;
  environment?: string;
  since?: string;
  withSources?: true;
  withhold?: number[];
  withholdFrames?: number[] | 'all';
  withholdText?: string[];
}

type Exported = Record<'runs' | 'withheldPayloads' | 'withheldBlobs', number> & { completeAsOf: string };

/** The file is opened first, so that an export is not recorded for nothing. */
function exportTo(out: string, api: Api, input: object): Promise<Exported> {
  return writeWhole(out, 0o666, async (write) => {
    const { url, ...exported } = await api.ask<Exported & { url: string }>(EXPORT, { input });
    await write(api.transport.download(url));
    return exported;
  });
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description('write the signed evidence of a run, a period or a change, as a zip')
    .argument('[run]')
    .requiredOption('--out <file>', 'the zip to write')
    .option('--from <time>', 'the start of a period: a day or a time, in UTC', instant(0))
    .option('--to <time>', 'its end; a day alone is included', instant(1))
    .option('--change <ref>', 'every run of this change, with signed statements of its gate')
    .option('--build <build>', 'the build that the gate is about')
    .option('--environment <name>', 'the environment whose runs count')
    .option('--since <checkpoint>', 'prove that the log has only grown since this checkpoint')
    .option('--with-sources', 'add the documents and videos that a parser read; videos and scans may show secrets')
    .option('--withhold <entries>', 'leave out the content of these entries, such as 4,7-9', entryNumbers)
    .option(
      '--withhold-frames <entries>',
      'leave out the frames of these entries, or "all"',
      (given, earlier?: number[] | 'all') =>
        earlier === 'all' || given.toLowerCase() === 'all' ? 'all' : entryNumbers(given, earlier),
    )
    .option('--withhold-text <text>', 'leave out every entry that holds this text; may be repeated', repeated)
    .action(async (runId: string | undefined, options: Options, command: Command) => {
      // An export holds little and discards much. Left alone, V8 lets that garbage double the size of the process.
      setFlagsFromString('--optimize-for-size');
      const { out, from, to, change, build, environment, withhold, withholdFrames, withholdText } = options;
      const frames = withholdFrames === 'all' ? { withholdAllFrames: true } : { withholdFrames };
      const input = {
        runId,
        from,
        to,
        ...{ change, build, environment },
        since: await checkpointFrom(options.since),
        withSources: options.withSources,
        withholdEntries: withhold,
        withholdTexts: withholdText,
        ...frames,
      };
      await withApi(command, async (api) => {
        const exported = await exportTo(out, api, input);
        const { runs, completeAsOf, withheldPayloads, withheldBlobs } = exported;
        print(command, { file: out, ...exported }, () => [
          `Wrote ${out}: ${plural(runs, 'run')}, complete as of ${completeAsOf}.`,
          ...(withheldPayloads + withheldBlobs > 0
            ? [`Withheld: ${plural(withheldPayloads, 'payload')} and ${plural(withheldBlobs, 'blob')}.`]
            : []),
        ]);
      });
    });
}
