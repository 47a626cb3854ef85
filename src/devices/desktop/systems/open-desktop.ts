import { Refusal } from '../../../domain/common/refusal.js';
import type { Desktop } from './desktop.js';
import { NativeDesktop } from './native-desktop.js';
import { loadNativeLibraries } from './native-libraries.js';
import { X11Desktop } from './x11-desktop.js';

/** This machine's desktop. Throws a `Refusal` that says what is missing. */
export async function openDesktop({ DISPLAY, XDG_SESSION_TYPE }: NodeJS.ProcessEnv = process.env): Promise<Desktop> {
  if (process.platform === 'win32') return new NativeDesktop('windows', await loadNativeLibraries());
  if (process.platform === 'darwin') return new NativeDesktop('macos', await loadNativeLibraries());
  if (!DISPLAY) {
    throw new Refusal(
      'NOT_SET_UP',
      'There is no desktop, since DISPLAY is not set. Start from an X11 session, or with xvfb-run.',
    );
  }
  if (XDG_SESSION_TYPE === 'wayland') {
    throw new Refusal(
      'NOT_SET_UP',
      'Wayland lets no program see or drive the others. Log in to an X11 session, or start with: XDG_SESSION_TYPE=x11 xvfb-run',
    );
  }
  // The native input library is not used here: it opens the display :0 whatever DISPLAY says, and garbles most scripts.
  return X11Desktop.open(DISPLAY);
}
