import '@fontsource-variable/inter';
import '@mantine/core/styles.css';
import '@mantine/charts/styles.css';
import '@mantine/notifications/styles.css';
import './ui/base.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { cache } from './api/cache.js';
import { App } from './shell/app.js';
import { STYLE_NONCE, theme, variables } from './ui/theme.js';

// Dialogs lock the page's scrolling with a style sheet of their own, and look for the nonce under this name.
Object.assign(window, { __webpack_nonce__: STYLE_NONCE });

createRoot(document.getElementById('root')!).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={variables}
    defaultColorScheme="auto"
    getStyleNonce={() => STYLE_NONCE}
  >
    <QueryClientProvider client={cache}>
      <Notifications position="top-center" limit={3} />
      <App />
    </QueryClientProvider>
  </MantineProvider>,
);
