import { describe, expect, it } from '@jest/globals';
import { placementOf } from './placement.js';

const test = (description = null, ...tags) => ({ description, tags });

describe('where a run is carried out', () => {
  it('is the browser of the driving process when nothing says otherwise', () => {
    expect(placementOf({}, test('Device: iPhone\nWorker: John Smith'), '')).toEqual({ device: 'browser' });
  });

  it.each([
    [test(null, 'device:desktop', 'worker:win-11'), ''],
    [test(null, '@Device=Desktop', '@worker=win-11'), ''],
    [test('Pays a claim.\n**Device:** Desktop\r\n- Worker: `win-11`.'), ''],
    [test(), 'Device: browser\nWorker: linux\n\nBe brief.\n\nDevice: desktop\nWorker: win-11'],
    [test('Worker: win-11'), 'Device: desktop\nWorker: linux'],
  ])('is what the test declares, else its innermost folder (%#)', (declaring, rules) => {
    expect(placementOf({}, declaring, rules)).toEqual({ device: 'desktop', worker: 'win-11' });
  });

  it('is the worker that the starter names, or none', () => {
    expect(placementOf({ worker: 'lab' }, test('Worker: win'), '').worker).toBe('lab');
    expect(placementOf({ worker: 'None' }, test('Worker: win'), '')).toEqual({ device: 'browser' });
  });

  it("is this machine's desktop only when the starter says so", () => {
    expect(() => placementOf({}, test('Device: desktop'), '')).toThrow('Choose the desktop');
    expect(placementOf({ device: 'desktop' }, test(), '')).toEqual({ device: 'desktop' });
  });

  it('is the browser if either the starter or the test says so', () => {
    expect(placementOf({ device: 'desktop' }, test('Device: browser'), '').device).toBe('browser');
    expect(placementOf({ device: 'browser' }, test('Device: desktop'), '').device).toBe('browser');
  });
});
