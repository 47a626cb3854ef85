import { type Box, changesBetween, isCaret, type Pixels } from '../../devices/pixels.js';
import type { DeviceKind } from '../../domain/devices/device.js';
import type { Point } from '../../domain/devices/target.js';
import type { Aim, Changes } from '../../domain/runs/recording.js';

/** How far from a point, across and down, on a screen 800 pixels high. */
type Reach = readonly [across: number, down: number];

/** What tells one control from another like it: the rest of its row in a table, and the card or form that it is in. */
const SURROUNDINGS: readonly Reach[] = [
  [Infinity, 40],
  [280, 200],
];
/** This near, a thin bar could be a letter of the label, and not a caret. */
const LABEL: Reach = [120, 24];
const USUAL_HEIGHT = 800;
/** The shares of a desktop's height that its bars take, and of its width that a clock in them does. */
const CLOCK = { edge: 0.06, width: 0.1 };

export function compareScreens(recorded: Pixels, current: Pixels, aim: Aim, device: DeviceKind): Changes {
  const { width, height } = current;
  const scale = Math.max(1, height / USUAL_HEIGHT);
  const points: readonly Point[] = aim.by === 'screen' ? [] : aim.at;
  const isWithin = ([left, top, wide, high]: Box, [across, down]: Reach): boolean =>
    points.some(
      ({ x, y }) =>
        Math.max(left - x, x - left - wide) <= across * scale && Math.max(top - y, y - top - high) <= down * scale,
    );
  const isNear = (box: Box): boolean => SURROUNDINGS.some((reach) => isWithin(box, reach));
  const isClock = (box: Box): boolean => {
    const [, top, wide, high] = box;
    const isInBar = top + high <= height * CLOCK.edge || top >= height * (1 - CLOCK.edge);
    return device === 'desktop' && isInBar && wide <= width * CLOCK.width && !isWithin(box, LABEL);
  };

  const all = changesBetween(recorded, current);
  // There is only one caret, so two bars are something else.
  const caret = all.find((box) => isCaret(box) && !(aim.by === 'points' && isWithin(box, LABEL)));
  const clock = all.find(isClock);
  const changed = all.filter((box) => box !== caret && box !== clock);
  const atAim = changed.filter((box) => aim.by === 'screen' || isNear(box)).length;
  const area = changed.reduce((sum, [, , wide, high]) => sum + wide * high, 0);
  return {
    atAim,
    elsewhere: changed.length - atAim,
    permille: Math.min(1000, Math.ceil((1000 * area) / (width * height))),
  };
}
