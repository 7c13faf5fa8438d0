import { Columns2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CellRow } from '../../../main/api/handlers/browsing.ts';
import { Blocks } from '../../blocks/blocks.tsx';
import { useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Select } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/states.tsx';

/** A cell beside another of the same item: another model's, setup's or pass's. */
export function SideBySide({ cell }: { cell: CellRow }): ReactNode {
  const { say, lang } = useLocale();
  const [isOpen, setOpen] = useState(false);
  const { run, source, item } = cell;
  const title = say('Side by side', 'Nebeneinander');
  const query = useApi(
    'cellPage',
    { runs: [run], filter: { sources: [source], items: [item] }, lang, limit: 500 },
    { enabled: isOpen, refetchInterval: ({ state }) => state.data?.complete === false && 1 },
  );
  return (
    <>
      <Button variant="quiet" icon={Columns2} onClick={() => setOpen(true)}>
        {title}
      </Button>
      {isOpen && (
        <Dialog title={title} wide onClose={() => setOpen(false)}>
          <div className="stack dialog-body">
            <div className="row">
              <h2 className="grow">{item}</h2>
              <Button onClick={() => setOpen(false)}>{say('Close', 'Schließen')}</Button>
            </div>
            <Loaded query={query}>
              {({ rows }) => {
                const others = rows.filter(({ index }) => index !== cell.index);
                const other = others.find(({ verdict }) => verdict !== cell.verdict) ?? others[0];
                return (
                  <div className="side-by-side">
                    <Side rows={rows} first={cell} label={say('Left cell', 'Linke Zelle')} />
                    {other ? (
                      <Side rows={rows} first={other} label={say('Right cell', 'Rechte Zelle')} />
                    ) : (
                      <p className="muted">
                        {say(
                          'This run has no other cell of it.',
                          'Dieser Lauf hat keine weitere Zelle dazu.',
                        )}
                      </p>
                    )}
                  </div>
                );
              }}
            </Loaded>
          </div>
        </Dialog>
      )}
    </>
  );
}

function Side({ rows, first, label }: { rows: CellRow[]; first: CellRow; label: string }): ReactNode {
  const [index, setIndex] = useState(first.index);
  const nameOf = ({ subject, variant, pass, verdict }: CellRow): string =>
    `${subject} · ${variant} · ${pass}: ${verdict}`;
  return (
    <div className="stack">
      <Select
        aria-label={label}
        options={rows.map((row) => [String(row.index), nameOf(row)])}
        value={String(index)}
        onChange={(chosen) => setIndex(Number(chosen))}
      />
      <CellBlocks run={first.run} index={index} />
    </div>
  );
}

/** It follows a cell that is still being measured. */
export function CellBlocks({ run, index }: { run: string; index: number }): ReactNode {
  const { lang } = useLocale();
  const query = useApi('cell', { run, cell: index, lang }, { follows: 'data' });
  return <Loaded query={query}>{({ blocks }) => <Blocks blocks={blocks} />}</Loaded>;
}
