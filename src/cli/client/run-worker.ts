import { hostname } from 'node:os';
import type { Command } from 'commander';
import { checkBrowserOptions } from '../../devices/browser/launching.js';
import { localDevices } from '../../devices/local-devices.js';
import { Refusal } from '../../domain/common/refusal.js';
import { DeviceKind } from '../../domain/devices/device.js';
import { type MachineKind, MOST_RUNS_AT_ONCE } from '../../domain/devices/worker-profile.js';
import { Config } from '../../features/platform/config.js';
import { isSafeForTokens } from '../../features/platform/server-settings.js';
import { Identity } from '../../worker/identity.js';
import { describeSystem, machineOf, readFirmware } from '../../worker/machine.js';
import { OfferedDevices } from '../../worker/offered-devices.js';
import { Worker } from '../../worker/worker.js';
import { oneLine, print, tell } from '../shell/output.js';
import { VERSION } from '../shell/version.js';
import { baseOf } from './server-address.js';

export interface WorkerOptions {
  server?: string;
  pair?: string;
  name?: string;
  device?: DeviceKind[];
  machine?: MachineKind;
}

function serverOf(given: string | undefined): string {
  const server = baseOf(given?.replace(/^ws/, 'http'));
  if (isSafeForTokens(server)) return server;
  throw new Refusal(
    'INVALID_INPUT',
    'A worker is sent secrets and sends screens, so --server must be an https address unless it is on this machine.',
  );
}

export async function runWorker(command: Command): Promise<void> {
  const options = command.optsWithGlobals<WorkerOptions>();
  const server = serverOf(options.server);
  const config = new Config();
  const devices = DeviceKind.options.filter((kind) => (options.device ?? ['browser']).includes(kind));
  if (config.browser.headed && devices.length > 1)
    throw new Refusal('INVALID_INPUT', "A headed browser would cover the desktop's runs. Unset TESTIMONY_HEADED.");
  await checkBrowserOptions(config.browser);
  const identity = await Identity.open(config.dataDir, options.pair);
  const offered = new OfferedDevices(localDevices(config.browser), {
    version: VERSION,
    os: describeSystem(),
    machine: options.machine ?? machineOf(await readFirmware()),
    screen: null,
    devices,
    maxBrowserRuns: Math.min(config.maxRuns, MOST_RUNS_AT_ONCE),
  });
  let isFirst = true;
  const worker = new Worker({ server, identity, name: options.name ?? hostname() }, offered, {
    connected(name) {
      const line = `The worker ${oneLine(name)} is connected to ${server}, and offers the ${devices.join(' and the ')}.`;
      if (isFirst) print(command, { name, server, devices }, () => [line]);
      else tell('Connected again.');
      isFirst = false;
    },
    troubled: (problem) => tell(problem === null ? 'Its devices work again.' : oneLine(problem)),
  });
  const stop = new AbortController();
  const interrupt = (): void => (stop.signal.aborted ? process.exit(1) : stop.abort());
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt).on('SIGHUP', interrupt);
  await worker.run(stop.signal);
}
