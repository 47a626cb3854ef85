import type { INestApplicationContext } from '@nestjs/common';
import type { WebSocketServer } from 'ws';
import type { ServerSettings } from '../platform/server-settings.js';
import { Dispatcher } from './dispatcher.js';
import { WorkerDoor } from './worker-door.js';
import { WorkerHub } from './worker-hub.js';

export interface ServedWorkers {
  readonly sockets: WebSocketServer;
  /** Hands out no more runs, and lets the idle workers go to another node. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function serveWorkers(
  app: INestApplicationContext,
  settings: ServerSettings,
  stopping: AbortSignal,
): ServedWorkers {
  const [hub, dispatcher] = [app.get(WorkerHub), app.get(Dispatcher)];
  const sockets = app.get(WorkerDoor).open(settings, stopping);
  hub.start();
  dispatcher.start(settings.workerWaitMs);
  return {
    sockets,
    async drain() {
      hub.onChange = () => {
        for (const link of hub.links.values()) if (link.running.length === 0) link.lose('was sent to another server.');
      };
      await dispatcher.stop();
      hub.onChange();
    },
    async close() {
      sockets.close();
      await hub.close();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
