import { Refusal } from '../../domain/common/refusal.js';

export function baseOf(server: string | undefined): string {
  if (!server || !/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new Refusal('INVALID_INPUT', '--server must be an address such as https://testimony.example.com.');
  }
  return server.replace(/(\/graphql)?\/?$/, '');
}
