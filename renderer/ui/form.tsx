import type { ReactNode } from 'react';

/** Enter in any of its fields submits it, once. */
export function Form({
  busy,
  card,
  onSubmit,
  children,
}: {
  busy?: boolean;
  card?: boolean;
  onSubmit: () => unknown;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className={card ? 'stack card' : 'stack'}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit();
      }}
    >
      {children}
    </form>
  );
}
