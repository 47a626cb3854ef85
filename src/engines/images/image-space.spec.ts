import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { rescale } from '../../domain/devices/scale.js';
import { imageSpace } from './image-space.js';

const side = fc.integer({ min: 1, max: 8192 });
const limits = { longEdge: 1568, patchSide: 28, patches: 1466 };

it('fits any screen within the limits, and maps each pixel of the image to the screen and back', () => {
  fc.assert(
    fc.property(side, side, fc.nat(), fc.nat(), (width, height, x, y) => {
      const { device, image } = imageSpace({ width, height }, limits);
      expect(Math.max(image.width, image.height)).toBeLessThanOrEqual(Math.min(1568, Math.max(width, height)));
      expect(Math.ceil(image.width / 28) * Math.ceil(image.height / 28)).toBeLessThanOrEqual(1466);
      const point = { x: x % image.width, y: y % image.height };
      expect(rescale(rescale(point, image, device), device, image)).toEqual(point);
    }),
  );
});
