import { createCipheriv, hash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import sharp from 'sharp';
import { unpacksToMoreThan } from './pdf-size.js';
import { readProse } from './pdf.js';

const TOO_LARGE = { code: 'TOO_LARGE', message: expect.stringContaining('unpacks to more than') };
const SIZE = 600_000;
const TEXT = Buffer.from(
  Array.from({ length: 30_000 }, (_, at) => `% ${at * at}\n`)
    .join('')
    .padEnd(SIZE - 40) + 'BT /F 10 Tf 50 700 Td (Reload) Tj ET'.padEnd(40),
);

/** It has no table of its objects, which readers then search for. */
function pdfOf(filter, content, trailer = '') {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Filter${filter}/Length ${content.length}>>\nstream\n${content.toString('latin1')}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ].map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.7\n${objects.join('')}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`, 'latin1');
}

/** With AES-256 and no password to open it, as a file that only restricts printing is. */
function encryptedPdfOf(content) {
  const [key, salt, iv] = [Buffer.alloc(32, 1), Buffer.alloc(8, 2), Buffer.alloc(16)];
  const digest = hash('sha256', salt, 'buffer');
  const check = Buffer.concat([digest, salt, salt]).toString('hex');
  const wrapped = createCipheriv('aes-256-cbc', digest, iv).update(key).toString('hex');
  const cipher = createCipheriv('aes-256-cbc', key, iv);
  return pdfOf(
    '/FlateDecode',
    Buffer.concat([iv, cipher.update(deflateSync(content)), cipher.final()]),
    `/ID[<00><00>]/Encrypt<</Filter/Standard/V 5/R 5/Length 256/P -4/CF<</C<</CFM/AESV3>>>>/StmF/C/StrF/C
      /U<${check}>/O<${check}>/UE<${wrapped}>/OE<${wrapped}>/Perms<${iv.toString('hex')}>>>`,
  );
}

/** A TIFF of one row holds it as a PDF would, after a header of 8 bytes. */
async function lzwOf(content) {
  const row = sharp(content, { raw: { width: content.length, height: 1, channels: 1 } }).toColourspace('b-w');
  const tiff = await row.tiff({ compression: 'lzw', predictor: 'none' }).toBuffer();
  return tiff.subarray(8, tiff.readUInt32LE(4));
}

const read = (buffer, unpackedBytes) =>
  readProse({ name: 'a.pdf', buffer }, { limits: { unpackedBytes }, signal: new AbortController().signal });

describe('the size of a PDF, unpacked', () => {
  it('is known before it is read, if it is packed by LZW', async () => {
    const lzw = await lzwOf(TEXT);
    for (const pdf of [pdfOf('/LZWDecode', lzw), pdfOf('[/FlateDecode/LZWDecode]', deflateSync(lzw))])
      expect([await unpacksToMoreThan(pdf, SIZE - 1), await unpacksToMoreThan(pdf, SIZE)]).toEqual([true, false]);
  });

  it('is held to the limit if it is encrypted, and the file is read right up to that', async () => {
    const pdf = encryptedPdfOf(TEXT);
    await expect(read(pdf, SIZE - 1)).rejects.toMatchObject(TOO_LARGE);
    expect(await read(pdf, SIZE)).toEqual([{ place: 'page 1', text: 'Reload' }]);
  });

  it('is held to the limit in a stream that cannot be measured beforehand', async () => {
    // Each two bytes stand for 128 spaces, which come to 280 MB.
    const runs = deflateSync(Buffer.alloc(4_400_000, Buffer.from([129, 32])));
    await expect(read(pdfOf('[/FlateDecode/RunLengthDecode]', runs), 5_000_000)).rejects.toMatchObject(TOO_LARGE);
  });
});
