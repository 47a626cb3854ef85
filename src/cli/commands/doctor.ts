import { type Command, Option } from 'commander';
import { messageOf } from '../../domain/common/refusal.js';
import { DeviceKind } from '../../domain/devices/device.js';
import { Config } from '../../features/platform/config.js';
import { withApi } from '../client/api.js';
import { print } from '../shell/output.js';

/** Says what it found, or throws what is wrong. */
type Examination = (command: Command) => Promise<string>;

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

function outcomeOf(name: string, examining: Promise<string>): Promise<Check> {
  return examining.then(
    (detail) => ({ name, ok: true, detail }),
    (error: unknown) => ({ name, ok: false, detail: messageOf(error) }),
  );
}

async function browser(): Promise<string> {
  const config = new Config();
  const path = (await import('../shell/browser.js')).requireBrowser(config);
  const device = new (await import('../../devices/browser/browser-device.js')).BrowserDevice(config.browser);
  await device.open(config.screen).finally(() => device.close());
  return `${path} starts`;
}

async function desktop(): Promise<string> {
  const { DesktopDevice } = await import('../../devices/desktop/desktop-device.js');
  const { width, height } = await new DesktopDevice().measure();
  return `a screen of ${width}×${height} can be captured`;
}

async function database(): Promise<string> {
  const { databaseUrl, eventstoreUrl, dataDir } = new Config();
  const events = eventstoreUrl ? '; events are at EVENTSTORE_URL' : '';
  if (databaseUrl) return `the one at DATABASE_URL${events}`;
  const { major, folder } = await (await import('../../record/cluster/local-cluster.js')).clusterPrograms(dataDir);
  return `a private PostgreSQL ${major} in ${dataDir}, run from ${folder}${events}`;
}

async function record(command: Command): Promise<string> {
  let found = '';
  await withApi(command, async (api) => {
    const { workspace, role } = await api.ask<{ workspace: { name: string }; role: string }>(
      '{ viewer { role workspace { name } } }',
    );
    const { totalCount } = await api.ask<{ totalCount: number }>('{ runs(first: 0) { totalCount } }');
    found = `the workspace ${workspace.name} opens as ${role.toLowerCase()}; runs: ${totalCount}`;
  });
  return found;
}

/** Only videos need these, so one that is missing fails nothing. */
const OPTIONAL = ['ffmpeg', 'yt-dlp'] as const;

async function videoProgram(name: (typeof OPTIONAL)[number]): Promise<string> {
  return `version ${await (await import('../../sources/video/programs.js')).versionOf(new Config().videoPrograms, name)}`;
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check that the browser, the database and the record work, and look for ffmpeg and yt-dlp')
    .addOption(new Option('--device <device>', 'the device to check').choices(DeviceKind.options).default('browser'))
    .action(async ({ device }: { device: DeviceKind }, command: Command) => {
      const examinations: Record<string, Examination> = command.optsWithGlobals().server
        ? { record }
        : { [device]: { browser, desktop }[device], database, record };
      const checks = await Promise.all(
        Object.entries(examinations).map(([name, examine]) => outcomeOf(name, examine(command))),
      );
      const optional = await Promise.all(
        (command.optsWithGlobals().server ? [] : OPTIONAL).map((name) => outcomeOf(name, videoProgram(name))),
      );
      const line =
        (failed: string) =>
        ({ name, ok, detail }: Check): string =>
          `${ok ? 'ok    ' : failed} ${name}: ${detail}`;
      print(command, { checks, optional }, () => [...checks.map(line('FAILED')), ...optional.map(line('absent'))]);
      process.exitCode = checks.every(({ ok }) => ok) ? 0 : 2;
    });
}
