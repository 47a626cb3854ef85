import type { Device, DeviceKind } from '../domain/devices/device.js';
import { BrowserDevice } from './browser/browser-device.js';
import type { BrowserOptions } from './browser/launching.js';
import { DesktopDevice } from './desktop/desktop-device.js';

/** The devices of this machine, for a driver and a worker alike. None starts anything before its first session. */
export function localDevices(browser: BrowserOptions): Record<DeviceKind, Device> {
  return { browser: new BrowserDevice(browser), desktop: new DesktopDevice() };
}
