/** Passes a stream on. `count` hears how many bytes have come so far, and may refuse more. */
export async function* counted(
  content: AsyncIterable<Uint8Array>,
  count: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of content) {
    count((bytes += chunk.length));
    yield chunk;
  }
}
