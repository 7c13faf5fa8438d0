import { keepPreviousData } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { cellCount } from '../../ui/words.ts';
import { Empty, Loaded, Loading } from '../../ui/states.tsx';
import { CellPane } from './cell-pane.tsx';
import { CellList, PAGE_SIZE } from './cell-list.tsx';
import { CellFilters } from './filters.tsx';
import { useCellsState } from './selection.ts';
import './cells.css';

export function CellsTab({ run }: { run: string }): ReactNode {
  const locale = useLocale();
  const { say, lang } = locale;
  const state = useCellsState(run);
  const { selection } = state;
  const first = useApi(
    'cellPage',
    { ...selection, lang, offset: 0, limit: PAGE_SIZE },
    {
      follows: 'data',
      placeholderData: keepPreviousData,
      refetchInterval: (query) => query.state.data?.complete === false && 1,
    },
  );
  const settled = first.data?.complete && !first.isPlaceholderData;
  return (
    <>
      <CellFilters {...state}>
        <span className="muted numeric" role="status">
          {first.data && settled
            ? cellCount(locale, first.data.total)
            : !first.isError && say('Counting…', 'Wird gezählt …')}
        </span>
      </CellFilters>
      <Loaded query={first}>
        {(page) => {
          const opened = state.opened ?? page.rows[0];
          if (!opened || page.total === 0) {
            return settled ? (
              <Empty icon={SearchX} title={say('No cell matches', 'Keine Zelle passt')}>
                {say(
                  'Remove a filter or change the search.',
                  'Entfernen Sie einen Filter oder ändern Sie die Suche.',
                )}
              </Empty>
            ) : (
              <Loading />
            );
          }
          return (
            <div className="cells">
              <CellList
                key={JSON.stringify(selection)}
                selection={selection}
                first={page}
                opened={opened}
                onOpen={state.open}
              />
              <CellPane run={opened.run} index={opened.index} grading={selection.filter.grading} />
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
