import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { ExpressAdapter } from '@nestjs/platform-express';
import type { Express } from 'express';

/**
 * Express gives each request and response a new prototype, which slows all of Node's code that handles them after that.
 * Here they are made with that prototype, so there is nothing to change.
 */
export class HttpAdapter extends ExpressAdapter {
  private readonly sockets = new Set<Socket>();

  override initHttpServer(): void {
    const app = this.getInstance<Express>();
    class Request extends IncomingMessage {}
    class Response extends ServerResponse<Request> {}
    app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
    app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
    const server = createServer({ IncomingMessage: Request, ServerResponse: Response }, app);
    server.on('connection', (socket) => this.sockets.add(socket.once('close', () => this.sockets.delete(socket))));
    this.setHttpServer(server);
  }

  /** Node's own `closeAllConnections` leaves WebSockets open. */
  override close(): Promise<unknown> | undefined {
    for (const socket of this.sockets) socket.destroy();
    return super.close();
  }
}
