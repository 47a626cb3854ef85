import { spawnSync } from 'node:child_process';
import { open, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serverPid } from '../processes.js';

const childrenOf = (pid, ...filter) =>
  spawnSync('pgrep', ['-P', String(pid), ...filter], { encoding: 'utf8' })
    .stdout.split('\n')
    .filter(Boolean)
    .map(Number);

/** A process may have ended by itself since it was looked up. */
function signal(pids, name) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

const kill = (pids) => (signal(pids, 'SIGKILL'), pids.length > 0);

async function freeze(pids, ms) {
  signal(pids, 'SIGSTOP');
  await sleep(ms);
  signal(pids, 'SIGCONT');
  return pids.length > 0;
}

function postgresOf({ deployment }) {
  const pid = serverPid(deployment.dataDir);
  return pid ? [pid, ...childrenOf(pid)] : [];
}

/** Each browser leads a process group. */
const browsersOf = ({ nodes, worker }) =>
  [...nodes, worker].flatMap(({ child }) => childrenOf(child.pid, '-f', 'remote-debugging')).map((pid) => -pid);

async function illFor(world, ms, illness) {
  world.illness = illness;
  await sleep(ms);
  world.illness = null;
  return true;
}

/** Each takes the world and `{ node, ms }`, ends once its cause is gone, and says whether it found anything to strike. */
export const FAULTS = {
  async 'kill a server'(world, { node }) {
    await world.nodes[node].stop('SIGKILL');
    await world.replace(node);
    return true;
  },
  'freeze a server': (world, { node, ms }) => freeze([world.nodes[node].child.pid], ms),
  async 'kill the worker'(world) {
    await world.worker.stop('SIGKILL');
    await world.startWorker();
    return true;
  },
  'freeze the worker': (world, { ms }) => freeze([world.worker.child.pid], ms),
  'kill PostgreSQL': (world) => kill(postgresOf(world)),
  'freeze PostgreSQL': (world, { ms }) => freeze(postgresOf(world), ms),
  'kill the browsers': (world) => kill(browsersOf(world)),
  'freeze the browsers': (world, { ms }) => freeze(browsersOf(world), ms),
  async 'fill the disk'({ deployment: { folder }, hasSmallDisk }, { ms }) {
    if (!hasSmallDisk) return false;
    const filler = await open(join(folder, 'filler'), 'w');
    const { bavail, bsize } = await statfs(folder);
    await filler.writeFile(Buffer.alloc(bavail * bsize + 2 ** 20)).catch((error) => {
      if (error.code !== 'ENOSPC') throw error;
    });
    await sleep(ms);
    await filler.close();
    await rm(join(folder, 'filler'));
    return true;
  },
  'stall the provider': (world, { ms }) =>
    illFor(world, ms, async () => (await sleep(ms), { http: { status: 504, retry: false } })),
  'make the provider talk rubbish': (world, { node, ms }) =>
    illFor(world, ms, () => ({ rubbish: node ? 'body' : 'content' })),
};
