import { useMemo } from 'react';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';

/** The address's query. The router's own hook decodes it once too often, which breaks names with "%". */
export function useParameters(): [URLSearchParams, (changes: Record<string, string | null>) => void] {
  const search = useSearch();
  const [, navigate] = useLocation();
  const change = (changes: Record<string, string | null>): void => {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    navigate(location.pathname + (next.size > 0 ? `?${next}` : ''), { replace: true });
  };
  return [useMemo(() => new URLSearchParams(search), [search]), change];
}
