import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Starts a script from peers/ in its own process, and gives a function that sends it a request and awaits the reply. */
export async function startPeer(script, settings, defer) {
  const child = fork(new URL(`../peers/${script}`, import.meta.url), [JSON.stringify(settings)], {
    execArgv: [],
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const exited = once(child, 'exit');
  defer(() => {
    // Emmett's own handler of SIGTERM throws.
    if (child.connected) child.disconnect();
    return exited;
  });
  const reply = async () => {
    const died = exited.then(() => Promise.reject(new Error(`${script} ended before it replied.`)));
    return (await Promise.race([once(child, 'message'), died]))[0];
  };
  await reply();
  return (request) => {
    child.send(request);
    return reply();
  };
}

export function connectionStringOf({ user, password = '', host, port, database }) {
  return `postgresql://${user}:${password}@${encodeURIComponent(host)}:${port}/${database}`;
}
