// The entry of a thread of its own: a PDF can keep its reader busy for long, and the library changes globals.
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { getDocument, OPS, type PDFDocumentProxy, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import type { Pixels } from '../cases/picture-folder.js';
import { boundUnpacking } from './pdf-bounds.js';

interface PdfPage {
  readonly text: string;
  readonly scan: Pixels | null;
}

/** Null follows the last page. */
export type PdfMessage = PdfPage | 'too large' | null;

export interface PdfJob {
  readonly data: Uint8Array;
  readonly unpackedBytes: number;
}

interface CanvasFactory {
  create(width: number, height: number): { canvas: HTMLCanvasElement; context: CanvasRenderingContext2D };
}

/** A page with a picture and less text than this, such as a number or a scanner's stamp, may be a scan. */
const LEAST_TEXT = 300;
const LEAST_SCAN_PIXELS = 250_000;
const MOST_PIXELS = 64e6;
const LONG_EDGE = 2000;
const WHITE = 255;

/** In the order in which it was written, which keeps a table's cells whole where reading by position would mix them. */
async function textOf(page: PDFPageProxy): Promise<string> {
  let text = '';
  let last: { end: number; y: number } | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item) || !item.str.trim()) continue;
    const [x, y] = item.transform.slice(4) as [number, number];
    const size = item.height || 10;
    if (last) {
      const [gap, drop] = [(x - last.end) / size, (last.y - y) / size];
      text += drop > 0.5 ? '\n' : drop < -0.5 || Math.abs(gap) > 1 ? ' | ' : gap > 0.1 ? ' ' : '';
    }
    text += item.str;
    last = { end: x + item.width, y };
  }
  for (const { fieldName, fieldValue } of (await page.getAnnotations()) as Record<string, unknown>[])
    if (typeof fieldValue === 'string' && fieldValue.trim()) text += `\n${String(fieldName)}: ${fieldValue}`;
  return text;
}

async function isScan(page: PDFPageProxy, text: string): Promise<boolean> {
  if (text.length >= LEAST_TEXT) return false;
  const { fnArray, argsArray } = await page.getOperatorList();
  // With no text at all, its letters may be outlines.
  if (!text) return fnArray.length > 0;
  return fnArray.some((operation, at) => {
    if (operation !== OPS.paintImageXObject) return operation === OPS.paintImageMaskXObject;
    const [, width, height] = argsArray[at] as [string, number, number];
    return width * height >= LEAST_SCAN_PIXELS;
  });
}

async function pictureOf(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<Pixels | null> {
  const size = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: LONG_EDGE / Math.max(size.width, size.height) });
  const [width, height] = [Math.ceil(viewport.width), Math.ceil(viewport.height)];
  const { canvas, context } = (pdf.canvasFactory as CanvasFactory).create(width, height);
  await page.render({ canvas, viewport }).promise;
  const data = new Uint8Array(context.getImageData(0, 0, width, height).data);
  return data.every((byte) => byte === WHITE) ? null : { data, width, height, channels: 4 };
}

const shipped = (folder: string): string =>
  `${fileURLToPath(new URL(folder, import.meta.resolve('pdfjs-dist/package.json')))}/`;

const job = workerData as PdfJob;
boundUnpacking(job.unpackedBytes, () => {
  parentPort!.postMessage('too large' satisfies PdfMessage);
  // In a thread, this ends only the thread.
  return process.exit();
});

const pdf = await getDocument({
  data: job.data,
  ...{ cMapUrl: shipped('cmaps'), standardFontDataUrl: shipped('standard_fonts'), wasmUrl: shipped('wasm') },
  ...{ verbosity: 0, maxImageSize: MOST_PIXELS, isEvalSupported: false },
}).promise;
for (let number = 1; number <= pdf.numPages; number++) {
  const page = await pdf.getPage(number);
  const text = await textOf(page);
  const scan = (await isScan(page, text)) ? await pictureOf(pdf, page) : null;
  parentPort!.postMessage({ text, scan } satisfies PdfPage);
  page.cleanup();
  // Pictures must not pile up faster than they are stored.
  if (scan) await once(parentPort!, 'message');
}
parentPort!.postMessage(null);
