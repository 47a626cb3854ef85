export const caseOf = (steps, more = {}) => ({
  ...{ continuesLastCase: false, externalId: null, title: 'Claim', description: null, tags: [] },
  ...{ preconditions: [], postconditions: [], passCriteria: [], failCriteria: [] },
  steps: steps.map(([action, from, expected = null]) => ({ action, expected, data: null, from })),
  ...more,
});

/** A model that makes a step of each passage that it is given. */
export function faithfully(texts, continuesLastCase) {
  const steps = texts.map((text, at) => [text.replace(/^(First|Then),? /, '').replace(/\.$/, ''), [at + 1]]);
  return { cases: [caseOf(steps, { continuesLastCase })], notSteps: [] };
}

/** A PDF of one page for each content stream. `/Scan Do` paints a black square. */
export function pdfOf(...pages) {
  const stream = (head, body) => `<<${head}/Length ${body.length}>>\nstream\n${body}\nendstream`;
  const resources = '/Resources<</Font<</F 3 0 R>>/XObject<</Scan 4 0 R>>>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${5 + 2 * at} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    stream('/Subtype/Image/Width 64/Height 64/ColorSpace/DeviceGray/BitsPerComponent 1', '\0'.repeat(512)),
    ...pages.flatMap((content, at) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]${resources}/Contents ${6 + 2 * at} 0 R>>`,
      stream('', content),
    ]),
  ];
  let text = '%PDF-1.4\n';
  const offsets = objects.map((object, at) => [text.length, (text += `${at + 1} 0 obj\n${object}\nendobj\n`)][0]);
  const table = offsets.map((offset) => `${String(offset).padStart(10, '0')} 00000 n \n`).join('');
  const size = objects.length + 1;
  return Buffer.from(
    `${text}xref\n0 ${size}\n0000000000 65535 f \n${table}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF\n`,
  );
}

export const pdfText = (x, y, text) => `BT /F 10 Tf ${x} ${y} Td (${text}) Tj ET\n`;
export const PDF_SCAN = 'q 600 0 0 800 0 0 cm /Scan Do Q';
