import { Component, type ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { useLocale } from '../client/locale.ts';

/** A view that fails to draw leaves the rest of the app usable. */
export class Boundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state: { error: unknown } = { error: null };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? <Failed error={this.state.error} /> : this.props.children;
  }
}

function Failed({ error }: { error: unknown }): ReactNode {
  const { say } = useLocale();
  return (
    <Page title={say('This view failed', 'Diese Ansicht ist gescheitert')}>
      <ErrorNotice
        error={error}
        action={<Button onClick={() => location.reload()}>{say('Reload', 'Neu laden')}</Button>}
      />
    </Page>
  );
}
