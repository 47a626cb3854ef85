import type { FormattedExecutionResult } from 'graphql';
import type { Upload } from '../../features/parses/parses.js';

/** How a command reaches the API: inside its own process, or on a server. */
export interface Transport {
  request(query: string, variables: object): Promise<FormattedExecutionResult>;
  subscribe(query: string, variables: object): AsyncIterable<FormattedExecutionResult>;
  upload(content: AsyncIterable<Uint8Array>): Promise<string>;
  /** Starts a parse, and gives its id. */
  uploadSource(content: AsyncIterable<Uint8Array>, upload: Upload): Promise<string>;
  uploadFrame(content: AsyncIterable<Uint8Array>): Promise<string>;
  download(link: string): AsyncIterable<Uint8Array | string>;
  close(): Promise<void>;
}
