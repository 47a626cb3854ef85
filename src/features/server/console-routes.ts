import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import express, { Router } from 'express';
import { Refusal } from '../../domain/common/refusal.js';

const FOLDER = join(dirname(createRequire(import.meta.url).resolve('testimony/package.json')), 'dist/console');
/** The console's own addresses. Paths with a dot, and the API's, are not among them. */
const PAGES = /^\/(?!(graphql|files|assets|session)(\/|$))[^.]*$/;

/** Scripts come only from files. The component library adds style sheets as it runs, and those carry the nonce. */
function policyWith(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob: data:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** The built console. It holds no data, so it needs no sign-in. */
export function consoleRoutes(): Router {
  return Router()
    .use(
      '/assets',
      express.static(join(FOLDER, 'assets'), {
        // Each name holds a hash of its content.
        setHeaders: (response) => response.setHeader('Cache-Control', 'public, max-age=31536000, immutable'),
      }),
    )
    .get(PAGES, async ({ path, headers }, response, next) => {
      // A program that asks for a wrong path must not be told that all is well.
      if (path !== '/' && !headers.accept?.includes('text/html')) return next();
      const page = await readFile(join(FOLDER, 'index.html'), 'utf8').catch(() => {
        throw new Refusal('NOT_FOUND', 'The console has not been built. Run "npm run build". The API is at /graphql.');
      });
      const nonce = randomBytes(16).toString('base64');
      response.set({ 'Content-Security-Policy': policyWith(nonce), 'Cross-Origin-Opener-Policy': 'same-origin' });
      // Under no-referrer, a browser may send a null origin, and signing in needs the real one.
      response.set('Referrer-Policy', 'same-origin').type('html').send(page.replace('{nonce}', nonce));
    });
}
