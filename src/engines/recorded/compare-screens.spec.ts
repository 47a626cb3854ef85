import { describe, expect, it } from '@jest/globals';
import { compareScreens } from './compare-screens.js';

const [width, height] = [1280, 800];
const AT = [{ x: 1000, y: 400 }];

function changesWith(boxes, aim = { by: 'points', at: AT }, device = 'browser') {
  const blank = { width, height, data: Buffer.alloc(width * height * 4, 255) };
  const data = Buffer.from(blank.data);
  for (const [x, y, wide, high] of boxes) {
    for (let row = y; row < y + high; row += 1) data.fill(0, (row * width + x) * 4, (row * width + x + wide) * 4);
  }
  const { atAim, elsewhere } = compareScreens(blank, { width, height, data }, aim, device);
  return [atAim, elsewhere];
}

describe('comparing a screen with a recorded one', () => {
  it('takes one pixel of a label, the far end of its row and the title of its card to be the target', () => {
    expect(
      [
        [1003, 402, 1, 1],
        [10, 395, 40, 12],
        [900, 230, 40, 12],
      ].map((box) => changesWith([box])),
    ).toEqual([
      [1, 0],
      [1, 0],
      [1, 0],
    ]);
    expect(changesWith([[10, 10, 60, 12]])).toEqual([0, 1]);
  });

  it('passes over one caret, but not two, nor a bar that could be a letter of the label', () => {
    const [near, far] = [
      [1010, 392, 1, 16],
      [700, 392, 1, 16],
    ];
    expect(changesWith([far])).toEqual([0, 0]);
    expect(changesWith([far, [700, 420, 1, 16]])).toEqual([1, 0]);
    expect(changesWith([near])).toEqual([1, 0]);
    expect(changesWith([near], { by: 'types', at: AT })).toEqual([0, 0]);
  });

  it("passes over a desktop's clock, unless that is what is pointed at", () => {
    const clock = [1200, 775, 30, 12];
    expect(changesWith([clock], { by: 'screen' }, 'desktop')).toEqual([0, 0]);
    expect(changesWith([clock], { by: 'screen' })).toEqual([1, 0]);
    expect(changesWith([clock], { by: 'points', at: [{ x: 1210, y: 780 }] }, 'desktop')).toEqual([1, 0]);
  });
});
