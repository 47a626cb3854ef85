import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { ACCOUNTS, addClaim, changeClaim, claimsAsCsv, policyFor, problemsWith, startingState } from './claims.js';
import { claimFormPage, claimsPage, messagePage, signInPage } from './pages.js';

const MAX_BODY_BYTES = 5 * 1024 * 1024;
const MAX_SESSIONS = 1_000;
const STATIC_FILES = new Map([
  ['/style.css', 'text/css'],
  ['/confirm.js', 'text/javascript'],
]);

const page = (markup, status = 200) => ({
  status,
  headers: { 'content-type': 'text/html; charset=utf-8' },
  body: String(markup),
});
const json = (value) => ({
  status: value ? 200 : 404,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value ?? { error: 'Not found' }),
});
const redirect = (location) => ({ status: 303, headers: { location } });

/** Starts the application on loopback. Port 0 takes any free port. */
export async function startExpensesApp({ port = 0 } = {}) {
  const sessions = new Map();
  const server = createServer(async (request, response) => {
    const { status, headers, body } = await answer(request, sessionOf(request, response, sessions)).catch(() =>
      page(messagePage('The request could not be read'), 400),
    );
    response.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Each browser session has claims of its own, so that runs do not disturb each other. */
function sessionOf(request, response, sessions) {
  let id = /(?:^|; )expenses=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
  if (!sessions.has(id)) {
    if (sessions.size >= MAX_SESSIONS) sessions.delete(sessions.keys().next().value);
    id = randomUUID();
    sessions.set(id, startingState());
    response.setHeader('set-cookie', `expenses=${id}; Path=/; HttpOnly; SameSite=Lax`);
  }
  return sessions.get(id);
}

async function answer(request, session) {
  const { pathname } = new URL(request.url, 'http://localhost');
  if (STATIC_FILES.has(pathname)) {
    const body = await readFile(new URL(`public${pathname}`, import.meta.url));
    return { status: 200, headers: { 'content-type': STATIC_FILES.get(pathname) }, body };
  }
  const route = `${request.method} ${pathname}`;
  if (route === 'GET /login') return page(signInPage());
  if (route === 'POST /login') return signIn(session, await formOf(request));
  if (route.startsWith('GET /api/policy/')) return json(policyFor(pathname.split('/').at(-1)));
  if (!session.role) return redirect('/login');

  switch (route) {
    case 'GET /':
      return redirect('/claims');
    case 'POST /logout':
      session.role = null;
      return redirect('/login');
    case 'GET /claims': {
      const markup = claimsPage(session);
      session.notice = null;
      return page(markup);
    }
    case 'GET /claims/new':
      return page(claimFormPage(session));
    case 'POST /claims/new':
      return submitClaim(session, await formOf(request));
    case 'POST /claims': {
      const { number, change } = await formOf(request);
      session.notice = changeClaim(session, number, change);
      return redirect('/claims');
    }
    case 'GET /claims.csv':
      return {
        status: 200,
        headers: {
          'content-type': 'text/csv; charset=utf-8',
          'content-disposition': 'attachment; filename=claims.csv',
        },
        body: claimsAsCsv(session.claims),
      };
    default:
      return page(messagePage('Page not found'), 404);
  }
}

function signIn(session, { email = '', password }) {
  const account = ACCOUNTS.find((known) => known.email === email.trim().toLowerCase() && known.password === password);
  if (!account) return page(signInPage({ email, problem: 'Wrong email or password' }));
  session.role = account.role;
  return redirect('/claims');
}

function submitClaim(session, form) {
  const problems = problemsWith(form);
  if (problems.length > 0) return page(claimFormPage(session, form, problems));
  session.notice = addClaim(session, form);
  return redirect('/claims');
}

/** A form's fields as text. Of an uploaded file only the name is kept. */
async function formOf(request) {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) throw new Error('The form is too large');
  const form = await new Response(request, { headers: { 'content-type': request.headers['content-type'] } }).formData();
  return Object.fromEntries([...form].map(([name, value]) => [name, typeof value === 'string' ? value : value.name]));
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  try {
    const { url } = await startExpensesApp({ port: Number(process.argv[2] ?? 4100) });
    console.log(`Expenses is at ${url}`);
  } catch (error) {
    console.error(`Expenses could not start (${error.message}). Give another port as the first argument.`);
    process.exitCode = 2;
  }
}
