import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { existingLocalConfig, localConfig } from '../client/local-record.js';
import { checkpointFrom } from '../shell/evidence-options.js';
import { repeated } from '../shell/options.js';
import { plural, print, progress } from '../shell/output.js';
import { writeWhole } from '../shell/write-whole.js';

export function addBackup(program: Command): void {
  program
    .command('backup')
    .description('write the whole record to one file, also while it is in use')
    .requiredOption('--out <file>', 'the zip to write')
    .option('--with-keys', 'also its keys and local secrets, so that whoever has the file has everything')
    .action(async ({ out, withKeys = false }: { out: string; withKeys?: boolean }, command: Command) => {
      const config = existingLocalConfig(command);
      const { backUp } = await import('../../features/backup/back-up.js');
      const isTaken = existsSync(out);
      // What is there may be the last whole copy.
      const nameOf = ({ damage, id }: { damage: string[]; id: string }): string =>
        isTaken && damage.length > 0 ? `${out}.damaged-${id.slice(0, 8)}.zip` : out;
      const backup = await writeWhole(
        out,
        0o600,
        (write) => backUp(config, withKeys, write, progress('Backed up')),
        nameOf,
      );
      const file = nameOf(backup);
      const { files: _files, ...summary } = backup;
      const { events, blobs, takenAt, damage } = summary;
      print(command, { file, ...summary }, () => [
        `Wrote ${file}: ${plural(events, 'event')} and ${plural(blobs, 'blob')}, complete as of ${takenAt}.`,
        withKeys
          ? 'It holds the keys and the secrets. Guard it as you guard them.'
          : 'It holds no keys and no secrets. Restoring it takes record.key, so keep a copy of that elsewhere.',
        ...(damage.length > 0 ? ['The record is damaged, and so is this backup. Keep the earlier ones.'] : []),
        ...damage.map((problem) => `- ${problem}`),
      ]);
      if (damage.length > 0) process.exitCode = 1;
    });
}

export function addRestore(program: Command): void {
  program
    .command('restore')
    .description('fill an empty deployment from a backup, going on from an earlier try')
    .argument('<file>')
    .option(
      '--published <checkpoint>',
      'the latest checkpoint that anyone holds, to record the loss; may be repeated',
      repeated,
    )
    .action(async (file: string, options: { published?: string[] }, command: Command) => {
      const config = localConfig(command);
      const published = await Promise.all(
        (options.published ?? []).map(async (given) => (await checkpointFrom(given))!),
      );
      const { restore } = await import('../../features/backup/restore.js');
      const restored = await restore(config, file, published, progress('Restored'));
      const { events, blobs, takenAt, losses, newSigningKey, withKeys } = restored;
      print(command, restored, () => [
        `Restored ${plural(events, 'event')} and ${plural(blobs, 'blob')}, as of ${takenAt}. Checkpoints now bear a new origin.`,
        ...losses.map(
          ({ workspace, events }) => `Recorded: workspace ${workspace} has lost at least ${plural(events, 'event')}.`,
        ),
        ...(newSigningKey
          ? ['The signing key is new. Give what "testimony key" prints to whoever verifies new evidence.']
          : []),
        ...(withKeys ? [] : ['Secrets that were not in Key Vault must be set again.']),
        'Check it with: testimony verify --store',
      ]);
    });
}
