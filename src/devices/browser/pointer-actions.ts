import type { Action } from '../../domain/devices/action.js';
import type { Purpose } from '../../domain/devices/device.js';
import type { Point, Target } from '../../domain/devices/target.js';
import { ActionFailed } from '../action-failed.js';
import { isWebAddress, onlyWebMessage } from './addresses.js';
import { holding } from './keyboard.js';
import { type Spot, spotOf } from './locating.js';
import { nullIfChanged, sentence } from './obstacles.js';
import type { PageLink } from './page-link.js';

export type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;
export interface Aimed {
  readonly target?: Target;
  readonly point?: Point;
}

type Press = Pick<ActionOf<'click'>, 'button' | 'count' | 'modifiers'>;
export const PLAIN_CLICK: Press = { button: 'left', count: 1 };
const ATTEMPTS = 4;

/** The mouse. Its position outlasts an action, for those that name no point. */
export class Pointer {
  position: Point = { x: 0, y: 0 };

  async moveTo(link: PageLink, point: Point, steps = 1): Promise<void> {
    this.place(link, point);
    await link.send(() => link.page.mouse.move(point.x, point.y, { steps }));
  }

  async hover(link: PageLink, aimed: Aimed, purpose: Purpose): Promise<Point> {
    await this.moveTo(
      link,
      aimed.target ? (await spotOf(link, aimed.target, purpose)).point : (aimed.point ?? this.position),
    );
    return this.position;
  }

  async hoverHolding(link: PageLink, action: ActionOf<'hover'>): Promise<Point> {
    await holding(link, action.modifiers, () => this.hover(link, action, 'hover'));
    return this.position;
  }

  async clickAt(link: PageLink, point: Point, { button, count, modifiers }: Press): Promise<void> {
    this.place(link, point);
    await holding(link, modifiers, () =>
      link.send(() => link.page.mouse.click(point.x, point.y, { button, clickCount: count })),
    );
  }

  /** Clicks the element and nothing else: a press that the page has moved something else under is held back. */
  async clickSpot(link: PageLink, first: Spot, findAgain: () => Promise<Spot>, press = PLAIN_CLICK): Promise<Spot> {
    for (let spot = first, attempt = 1; attempt <= ATTEMPTS; attempt++, spot = await findAgain()) {
      const armed = await link.ask(spot.frame, 'arm').catch(nullIfChanged);
      if (!armed) continue;
      const { address } = armed;
      if (
        address &&
        press.button !== 'right' &&
        !isWebAddress(address) &&
        !/^(javascript|blob|data|about):/.test(address)
      ) {
        await link.ask(spot.frame, 'disarm');
        throw new ActionFailed('unsupported', onlyWebMessage(address));
      }
      await this.clickAt(link, spot.point, press);
      const verdict = link.tabs.navigating ? null : await link.unlessInterrupted(link.ask(spot.frame, 'disarm'));
      if (verdict === 'astray')
        throw new ActionFailed('application', sentence(`the click did not reach the ${spot.description}`));
      if (verdict !== 'swallowed') return spot;
    }
    throw new ActionFailed('application', sentence(`the ${first.description} kept moving away from the pointer`));
  }

  async drag(link: PageLink, action: ActionOf<'drag'>): Promise<Point> {
    const { mouse } = link.page;
    const start = await this.hover(link, action, 'drag');
    // Hovering may itself have moved things.
    const from = action.target ? await this.hover(link, action, 'drag') : start;
    await holding(link, action.modifiers, async () => {
      await link.send(() => mouse.down());
      try {
        // The end is looked for once the drag has begun, since that can scroll the page or lay it out anew.
        if (action.to.target) await this.moveTo(link, { x: Math.max(from.x - 8, 0), y: from.y }, 2);
        for (const point of action.via ?? []) await this.moveTo(link, point, 3);
        const to = action.to.target
          ? (await spotOf(link, action.to.target, 'drop')).point
          : (action.to.point ?? this.position);
        await this.moveTo(link, to, 8);
        await link.pause(50);
        await this.moveTo(link, to);
      } catch (error) {
        link.page.keyboard
          .press('Escape')
          .then(() => mouse.up())
          .catch(() => undefined);
        throw error;
      }
      await link.send(() => mouse.up());
    });
    return from;
  }

  async scroll(link: PageLink, action: ActionOf<'scroll'>): Promise<Point> {
    const centre = { x: link.screen.width / 2, y: link.screen.height / 2 };
    const point = await this.hover(link, { point: centre, ...action }, 'scroll');
    await holding(link, action.modifiers, () => link.send(() => link.page.mouse.wheel(action.dx, action.dy)));
    await link.unlessInterrupted(link.ask(link.page.mainFrame(), 'awaitScrollEnd'));
    return point;
  }

  private place(link: PageLink, point: Point): void {
    const { width, height } = link.screen;
    if (!(point.x >= 0 && point.y >= 0 && point.x < width && point.y < height)) {
      throw new ActionFailed(
        'unsupported',
        `The point (${point.x}, ${point.y}) is outside the ${width}×${height} screen.`,
      );
    }
    this.position = point;
  }
}
