import { createContext, useContext, useEffect, type ReactNode, type RefObject } from 'react';
import { Menu, type Action } from './menu.tsx';
import { useLocale } from '../client/locale.ts';

/** What can be done on the page in view. The command palette reads it when it opens. */
export const PageActionsContext = createContext<RefObject<Action[]>>({ current: [] });

/** A page's "more" menu. Its actions, and those of `alsoInPalette`, are offered in the command palette. */
export function PageActions({
  actions,
  alsoInPalette = [],
}: {
  actions: Action[];
  alsoInPalette?: Action[];
}): ReactNode {
  const { say } = useLocale();
  const offered = useContext(PageActionsContext);
  useEffect(() => {
    offered.current = [...alsoInPalette, ...actions];
    return () => void (offered.current = []);
  });
  return actions.length > 0 && <Menu label={say('More actions', 'Weitere Aktionen')} actions={actions} />;
}
