import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './styles/tokens.css';
import './styles/base.css';
import './styles/buttons.css';
import './styles/marks.css';
import './styles/fields.css';
import './styles/content.css';
import './styles/states.css';
import './styles/overlays.css';
import './styles/page.css';
import './blocks/blocks.css';
import './app/app.css';
import { createQueryClient } from './client/api.ts';
import { App } from './app/app.tsx';

// The cookie has taken the token's place, which need not stay in the address bar and the history.
const address = new URL(location.href);
address.searchParams.delete('token');
history.replaceState(history.state, '', address);

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={createQueryClient()}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
