import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const STYLE_NONCE = document.querySelector<HTMLMetaElement>('meta[name=style-nonce]')!.nonce;

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontSizes: { xs: '0.75rem', sm: '0.84375rem', md: '0.9375rem' },
  headings: {
    fontWeight: '650',
    sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.9375rem' }, h3: { fontSize: '0.84375rem' } },
  },
  primaryColor: 'indigo',
  primaryShade: 6,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  // Each sixth shade carries white text at a contrast of 4.5 or more.
  // prettier-ignore
  colors: {
    indigo: ['#eef2ff', '#e0e7ff', '#c7d2fe', '#a5b4fc', '#9aa5fb', '#6366f1', '#4f46e5', '#4338ca', '#3730a3', '#312e81'],
    red: ['#fef2f2', '#fee2e2', '#fecaca', '#fca5a5', '#f87171', '#ef4444', '#cf2222', '#b91c1c', '#991b1b', '#7f1d1d'],
    gray: ['#f8f8fa', '#f2f2f5', '#e8e8ec', '#e1e1e6', '#d0d0d7', '#a1a1ab', '#62626d', '#4b4b55', '#2e2e35', '#18181c'],
    dark: ['#e6e6ea', '#c3c3cb', '#a3a3ad', '#7c7c87', '#3d3d47', '#2a2a31', '#202026', '#18181d', '#111115', '#0b0b0e'],
  },
  components: {
    Text: { defaultProps: { size: 'sm' } },
    Anchor: { defaultProps: { inherit: true } },
    Tooltip: {
      defaultProps: { openDelay: 300, fz: 'xs', multiline: true, maw: 320, events: { hover: true, focus: true } },
    },
    Modal: { defaultProps: { centered: true, radius: 'lg', closeButtonProps: { 'aria-label': 'Close' } } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
    Popover: { defaultProps: { shadow: 'md' } },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
  },
});

export const variables: CSSVariablesResolver = () => {
  const colours = {
    '--mantine-color-text': 'var(--ink)',
    '--mantine-color-dimmed': 'var(--muted)',
    '--mantine-color-placeholder': 'var(--faint)',
    '--mantine-color-error': 'var(--bad)',
  };
  return { variables: {}, light: colours, dark: colours };
};
