import { Refusal } from '../../domain/common/refusal.js';

export function baseOf(server: string | undefined): string {
  if (!server || !/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new Refusal('INVALID_INPUT', '--server must be an address such as https://testimony.example.com.');
  }
  // Messages name the server, so they would show it.
  if (new URL(server).password) throw new Refusal('INVALID_INPUT', '--server must have no password in it.');
  return server.replace(/(\/graphql)?\/?$/, '');
}
