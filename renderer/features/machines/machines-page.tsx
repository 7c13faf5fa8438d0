import { Download, Pencil, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { at, distinct } from '../../../main/base/lists.ts';
import type { Machine } from '../../../main/base/machine.ts';
import { useAction, useApi } from '../../client/api.ts';
import { downloadText } from '../../client/files.ts';
import { useLocale } from '../../client/locale.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextField } from '../../ui/fields.tsx';
import { ErrorNotice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { machineFacts } from '../../../main/document/machine-facts.ts';
import { LabSection } from '../lab/lab-section.tsx';
import { useThisMachine } from './use-this-machine.ts';

export function MachinesPage(): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  const here = useThisMachine();
  const known = useApi('machines', {});
  const rename = useAction('nameMachine');
  const [name, setName] = useState<string | null>(null);
  const [earlier, setEarlier] = useState(false);
  const title = say('Machines', 'Rechner');

  const columnsOf = (now: Machine): Machine[] => {
    const seen = [now, ...(known.data ?? []).flatMap(({ fingerprints }) => fingerprints)];
    const sameness = (machine: Machine): string =>
      JSON.stringify([machine.id, earlier && [machine.name, machineFacts(locale, machine)]]);
    return [...Map.groupBy(seen, sameness).values()].map((alike) => {
      // Only a run that asked Ollama saw its version.
      const ollama = alike.map(({ versions }) => versions.ollama).find(Boolean) ?? null;
      const newest = at(alike, 0);
      return newest === now ? now : { ...newest, versions: { ...newest.versions, ollama } };
    });
  };
  return (
    <Page
      title={title}
      actions={
        <>
          <Button variant="quiet" icon={RotateCw} busy={here.isFetching} onClick={() => void here.refetch()}>
            {say('Look again', 'Neu erfassen')}
          </Button>
          <Button
            variant="quiet"
            icon={Download}
            disabled={!here.data}
            onClick={() => downloadText('machine.json', JSON.stringify(here.data))}
          >
            {say('Save fingerprint', 'Fingerabdruck speichern')}
          </Button>
          <Button icon={Pencil} disabled={!here.data} onClick={() => setName(here.data?.name ?? '')}>
            {say('Rename this machine', 'Diesen Rechner umbenennen')}
          </Button>
        </>
      }
    >
      <div className="stack tight">
        <h1>{title}</h1>
        <p className="muted">
          {say(
            'Every machine that drove or served a run in this notebook. Import a bundle to see another beside this one.',
            'Jeder Rechner, der einen Lauf dieses Laborbuchs gesteuert oder ausgeführt hat. Importieren Sie ein Bündel, um einen weiteren daneben zu sehen.',
          )}
        </p>
      </div>
      <ErrorNotice error={known.error} />
      <Loaded query={here}>
        {(now) => (
          <div className="stack">
            <Fingerprints machines={columnsOf(now)} />
            <Checkbox value={earlier} onChange={setEarlier}>
              {say('Show earlier fingerprints that differ', 'Frühere, abweichende Fingerabdrücke zeigen')}
            </Checkbox>
          </div>
        )}
      </Loaded>
      <LabSection />
      {name !== null && (
        <FormDialog
          title={say('Rename this machine', 'Diesen Rechner umbenennen')}
          submit={say('Rename', 'Umbenennen')}
          ready={name.trim() !== ''}
          onSubmit={() => rename.mutateAsync({ name }).then(() => here.refetch())}
          onClose={() => setName(null)}
        >
          <TextField
            label="Name"
            hint={say('Reports of later runs use it.', 'Berichte späterer Läufe verwenden ihn.')}
            value={name}
            onChange={setName}
          />
        </FormDialog>
      )}
    </Page>
  );
}

/** The first is this machine now. */
function Fingerprints({ machines }: { machines: Machine[] }): ReactNode {
  const locale = useLocale();
  const { say } = locale;
  const columns = machines.map((machine) => machineFacts(locale, machine));
  return (
    <div className="table-frame" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            <td />
            {machines.map((machine, index) => (
              <th key={index} scope="col">
                <strong>{machine.name}</strong>
                <div>
                  {index === 0 ? (
                    say('this machine, now', 'dieser Rechner, jetzt')
                  ) : (
                    <Time iso={machine.takenAt} />
                  )}
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns[0]?.map(([label], row) => {
            const values = columns.map((facts) => facts[row]?.[1]);
            return (
              <tr key={label}>
                <th scope="row" className="numeric">
                  {label}{' '}
                  {distinct(values.filter((value) => value !== say('unknown', 'unbekannt'))).length > 1 && (
                    <Badge tone="warning">{say('differs', 'verschieden')}</Badge>
                  )}
                </th>
                {values.map((value, index) => (
                  <td key={index}>{value}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
