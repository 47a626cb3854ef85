import type { INestApplication } from '@nestjs/common';
import express, { type CookieOptions, type Request, Router } from 'express';
import { z } from 'zod';
import { Refusal } from '../../domain/common/refusal.js';
import type { Grant } from '../sessions/session-store.js';
import { SESSION_MS } from '../sessions/sessions.js';
import { grantOf, SignInLinks } from '../sessions/sign-in-links.js';
import type { Serving } from './operator-routes.js';
import { isFromAllowedPage } from './origin.js';

const Short = z.string().max(200);
const SignIn = z.union([
  z.object({ link: Short }),
  z.object({ token: Short }),
  z.object({ answer: z.string(), state: Short, verifier: Short, workspace: Short.optional() }),
]);

function cookieOptions({ headers }: Request): CookieOptions {
  return { httpOnly: true, sameSite: 'strict', secure: headers.origin?.startsWith('https:') };
}

/** Signing a browser in and out. Only the console's own pages may ask. */
export function sessionRoutes(app: INestApplication, { platform, settings, gatekeeper }: Serving): Router {
  const { sessions } = gatekeeper;
  const returnAddress = ({ headers }: Request): string => `${headers.origin}/sign-in`;

  async function grantFor(request: Request): Promise<Grant> {
    const given = SignIn.safeParse(request.body).data;
    if (!given) throw new Refusal('INVALID_INPUT', 'That is not an API token. "testimony token create" makes one.');
    if ('link' in given) return app.get(SignInLinks).redeem(given.link);
    if ('token' in given) return grantOf(await gatekeeper.authenticator.byToken(given.token.trim()));
    const { finishSignOn } = await import('../access/provider-client.js');
    const returned = Object.assign(new URL(returnAddress(request)), { search: given.answer });
    const tokens = await finishSignOn(settings.signOnClient(), returned, given);
    return { method: 'SINGLE_SIGN_ON', tokens, workspace: given.workspace ?? '' };
  }

  return Router()
    .get('/', (_request, response) => void response.json({ singleSignOn: Boolean(settings.signOn?.clientId) }))
    .use((request, _response, next) => {
      if (URL.canParse(request.headers.origin ?? '') && isFromAllowedPage(request, platform.config, [])) return next();
      throw new Refusal(
        'FORBIDDEN',
        'Only the console may sign a browser in. Behind a proxy, set TESTIMONY_PUBLIC_URL.',
      );
    })
    .post('/sign-on', async (request, response) => {
      const { beginSignOn } = await import('../access/provider-client.js');
      response.json(await beginSignOn(settings.signOnClient(), returnAddress(request)));
    })
    .post('/', express.json(), async (request, response) => {
      const { cookie, proof } = await gatekeeper.attempt(request, async () => sessions.open(await grantFor(request)));
      response.cookie(sessions.cookieName, cookie, { ...cookieOptions(request), maxAge: SESSION_MS });
      response.status(201).json({ proof });
    })
    .delete('/', async (request, response) => {
      const key = gatekeeper.sessionKeyIn(request);
      if (key) await sessions.close(key);
      response.clearCookie(sessions.cookieName, cookieOptions(request)).status(204).end();
    });
}
