import type { BrowserContext, Page, Request, WebSocket } from 'playwright-core';

interface Channels {
  readonly open: Set<WebSocket | Request>;
  /** When the page last sent something that may be answered over one of them, and last heard from a WebSocket. */
  askedAt: number;
  heardAt: number;
}

export function isWrite(request: Request): boolean {
  return !/GET|HEAD|OPTIONS/.test(request.method());
}

/** The WebSockets and event streams of each page, over which an action's result can come with no request to show for it. */
export class Pushes {
  private readonly pages = new WeakMap<Page, Channels>();

  constructor(context: BrowserContext) {
    context.on('page', (page) => {
      const channels: Channels = { open: new Set(), askedAt: -Infinity, heardAt: -Infinity };
      const ended = (channel: WebSocket | Request): unknown => channels.open.delete(channel);
      this.pages.set(page, channels);
      page.on('websocket', (socket) => {
        channels.open.add(socket);
        socket.on('close', ended);
        socket.on('framesent', () => (channels.askedAt = performance.now()));
        socket.on('framereceived', () => (channels.heardAt = performance.now()));
      });
      page.on('request', (request) => {
        if (request.resourceType() === 'eventsource') channels.open.add(request);
        else if (isWrite(request)) channels.askedAt = performance.now();
      });
      page.on('requestfinished', ended).on('requestfailed', ended);
    });
  }

  /** Whether the page has sent something since `since`, and may still be waiting to be told what came of it. */
  isAwaited(page: Page, since: number): boolean {
    const channels = this.pages.get(page);
    return channels !== undefined && channels.open.size > 0 && channels.askedAt >= Math.max(since, channels.heardAt);
  }
}
