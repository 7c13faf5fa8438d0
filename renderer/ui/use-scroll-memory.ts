import { useLayoutEffect, useRef, type RefObject } from 'react';

/** Going back returns to the figure that was clicked. Browsers do that only for the page as a whole. */
export function useScrollMemory(active: boolean): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const area = ref.current;
    if (!active || !area) return;
    area.scrollTop = (history.state as { scrollTop?: number } | null)?.scrollTop ?? 0;
    const remember = (): void => history.replaceState({ scrollTop: area.scrollTop }, '');
    // In the capture phase, so that it is noted before a link leaves this entry of the history.
    area.addEventListener('click', remember, true);
    return () => area.removeEventListener('click', remember, true);
  }, [active]);
  return ref;
}
