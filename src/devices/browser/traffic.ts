import type { BrowserContext, Page, Request } from 'playwright-core';
import { isWrite, Pushes } from './pushes.js';

const AWAITED = new Set(['document', 'xhr', 'fetch', 'script', 'stylesheet']);
const LISTENING =
  /(^|[^a-z])(long-?poll(ing)?|poll(ing)?|comet|subscribe|listen|signalr|sockjs|socket\.io|sse)([^a-z]|$)/i;

export interface Flight {
  readonly startedAt: number;
  /** It may change something, so what the page shows may yet be taken back. */
  readonly writes: boolean;
  /** It will replace a tab's whole document. */
  readonly navigates: boolean;
  answeredAt: number | null;
}

function endpointOf(request: Request): string {
  return `${request.method()} ${request.url().split('?')[0]}`;
}

/** Null for the first request of a new tab, which has no frame yet, and for a service worker's. */
function frameOf(request: Request): ReturnType<Request['frame']> | null {
  try {
    return request.frame();
  } catch {
    return null;
  }
}

/** The requests whose answers may still change what a page shows. Long polls and event streams are left out. */
export class Traffic {
  private readonly open = new Map<Request, Flight>();
  private readonly longPolls = new Set<string>();
  private lastSlow: { endpoint: string; endedAt: number } | null = null;
  /** The last page that did not come, and the status of the last that did. */
  failure: { url: string; code: string; at: number } | null = null;
  readonly statuses = new WeakMap<Page, number>();
  /** When the last action began, a document last arrived, and a request last ended. */
  actedAt = 0;
  loadedAt = 0;
  endedAt = 0;
  readonly pushes: Pushes;

  constructor(context: BrowserContext) {
    this.pushes = new Pushes(context);
    context.on('request', (request) => this.start(request));
    context.on('requestfinished', (request) => this.end(request));
    context.on('requestfailed', (request) => {
      const code = request.failure()?.errorText ?? '';
      if (this.open.get(request)?.navigates && !code.includes('ERR_ABORTED')) {
        this.failure = { url: request.url(), code, at: performance.now() };
      }
      this.end(request);
    });
    context.on('response', (response) => {
      const request = response.request();
      const flight = this.open.get(request);
      if (!flight) return;
      flight.answeredAt = performance.now();
      const page = frameOf(request)?.page();
      if (flight.navigates && page) this.statuses.set(page, response.status());
      if (response.headers()['content-type']?.includes('text/event-stream')) this.open.delete(request);
    });
  }

  flightsOf(page: Page | null): Flight[] {
    return [...this.open].flatMap(([request, flight]) => {
      const frame = frameOf(request);
      if (frame?.isDetached() || frame?.page().isClosed()) this.open.delete(request);
      else if (frame ? frame.page() === page : flight.navigates) return [flight];
      return [];
    });
  }

  /** A tab has a new document. The browser does not always report the end of the old one's requests. */
  forget(page: Page): void {
    this.loadedAt = performance.now();
    for (const [request, flight] of this.open) {
      const owner = frameOf(request)?.page();
      if (owner === page && (!flight.navigates || flight.answeredAt !== null)) this.open.delete(request);
    }
  }

  abandonNavigations(): void {
    for (const [request, flight] of this.open) if (flight.navigates) this.open.delete(request);
  }

  private start(request: Request): void {
    if (!AWAITED.has(request.resourceType())) return;
    const now = performance.now();
    const endpoint = endpointOf(request);
    const document = request.isNavigationRequest();
    const writes = isWrite(request);
    // Asked again the moment that it was answered, with no action to prompt it.
    const renewed = this.lastSlow?.endpoint === endpoint && now - this.lastSlow.endedAt < 100;
    if (renewed && !writes && now - this.actedAt > 500) this.longPolls.add(endpoint);
    const listens =
      !writes && /xhr|fetch/.test(request.resourceType()) && LISTENING.test(new URL(request.url()).pathname);
    if (!document && (listens || this.longPolls.has(endpoint))) return;
    const navigates = document && !frameOf(request)?.parentFrame();
    this.open.set(request, { startedAt: now, writes, navigates, answeredAt: null });
  }

  private end(request: Request): void {
    const flight = this.open.get(request);
    if (!flight) return;
    this.open.delete(request);
    this.endedAt = performance.now();
    const waited = this.endedAt - flight.startedAt > 1000 && !request.failure() && !request.redirectedTo();
    if (waited) this.lastSlow = { endpoint: endpointOf(request), endedAt: this.endedAt };
  }
}
