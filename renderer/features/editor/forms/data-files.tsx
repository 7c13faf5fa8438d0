import { FilePlus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { useLocale } from '../../../client/locale.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { FormDialog } from '../../../ui/dialog.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { PathField } from '../../../ui/path-field.tsx';
import type { Edit } from '../yaml/edit.ts';
import { valueAt } from '../yaml/outline.ts';
import { Grid, Lines, Words } from './controls.tsx';
import { DataTable } from './data-table.tsx';
import { keyAt, listOf, namesOf, textOf, useForm } from './form.ts';

/** The files of the source at `at`, with a look into one of them. `only` are the fields whose columns can be chosen. */
export function DataFiles({ at, only }: { at: RigPath; only?: string[] }): ReactNode {
  const { say } = useLocale();
  const { rig, keys, edit } = useForm();
  const labelled = keyAt(keys, [...at, 'labels']) !== undefined && valueAt(rig, [...at, 'labels']) !== 'none';
  const [chosen, setChosen] = useState<string>();
  const [adding, setAdding] = useState(false);
  const files = namesOf(valueAt(rig, [...at, 'files']));
  const [first] = useState(files);
  const shown = files.find((file) => file === chosen) ?? files[0];
  const set = (paths: string[]): void => edit([[...at, 'files'], paths]);
  if (valueAt(rig, [...at, 'dataset']) !== undefined) {
    return (
      <Grid>
        <Lines at={[...at, 'files']} required label={say('Parts of the data set', 'Teile des Datensatzes')} />
        <Words
          at={[...at, 'folder']}
          label={say('Folder with a copy', 'Ordner mit einer Kopie')}
          placeholder={say('none: download it', 'keiner: herunterladen')}
        />
      </Grid>
    );
  }
  return (
    <>
      <div className="row wrap" role="group" aria-label={say('Files', 'Dateien')}>
        {files.map((file, index) => (
          <span key={index} className="tabs file-chip">
            <button type="button" aria-pressed={file === shown} title={file} onClick={() => setChosen(file)}>
              <span className="clip">{file.split(/[/\\]/).at(-1)}</span>
            </button>
            <IconButton
              label={say(`Remove ${file} from the rig`, `${file} aus dem Prüfstand entfernen`)}
              icon={X}
              onClick={() => set(files.toSpliced(index, 1))}
            />
          </span>
        ))}
        <Button icon={FilePlus} onClick={() => setAdding(true)}>
          {say('Add a file…', 'Datei hinzufügen …')}
        </Button>
      </div>
      {first.some((file) => !files.includes(file)) && <OldCredit at={at} />}
      {shown !== undefined && <DataTable at={at} file={shown} labelled={labelled} only={only} />}
      {adding && (
        <AddFile
          onClose={() => setAdding(false)}
          onAdd={(file) => {
            set([...files.filter((other) => other !== file), file]);
            setChosen(file);
          }}
        />
      )}
    </>
  );
}

/** Or a report would say of the user's own data that it is a template's synthetic sample. */
function OldCredit({ at }: { at: RigPath }): ReactNode {
  const { say } = useLocale();
  const { rig, edit } = useForm();
  const places = [
    [...at, 'credit'],
    [...at, 'labels', 'by'],
    ...(listOf(rig.data).length === 1 ? [['labels', 'by']] : []),
  ];
  const [claims] = useState(places.map((place) => textOf(valueAt(rig, place))));
  const left = places.filter((place, index) => claims[index] && valueAt(rig, place) === claims[index]);
  if (left.length === 0) return null;
  const action = (
    <Button onClick={() => edit(...left.map((place): Edit => [place, undefined]))}>
      {say('Clear', 'Leeren')}
    </Button>
  );
  return (
    <Notice tone="warning" action={action}>
      {say(
        'Reports will still say this of the data and its labels:',
        'Berichte sagen über die Daten und ihre Labels weiterhin:',
      )}
      {left.map((place) => (
        <q key={place.join()} className="small">
          {textOf(valueAt(rig, place))}
        </q>
      ))}
    </Notice>
  );
}

function AddFile({ onAdd, onClose }: { onAdd: (file: string) => void; onClose: () => void }): ReactNode {
  const { say } = useLocale();
  const folder = useForm().file.replace(/[^/\\]*$/, '');
  // Relative where it lies in the rig's folder, so that the folder can be moved.
  const written = (path: string): string =>
    path.startsWith(folder) ? path.slice(folder.length).replaceAll('\\', '/') : path;
  const [path, setPath] = useState(folder);
  return (
    <FormDialog
      title={say('Add a data file', 'Datendatei hinzufügen')}
      submit={say('Add', 'Hinzufügen')}
      ready={/[^/\\\s]\s*$/.test(path)}
      onSubmit={() => Promise.resolve(onAdd(written(path.trim())))}
      onClose={onClose}
    >
      <PathField
        kind="file"
        label={say('Data file', 'Datendatei')}
        hint={say(
          'CSV, TSV, JSON, JSON Lines, Parquet or .xlsx, on the machine where Rigbook runs.',
          'CSV, TSV, JSON, JSON Lines, Parquet oder .xlsx, auf dem Rechner, auf dem Rigbook läuft.',
        )}
        value={path}
        onChange={setPath}
      />
    </FormDialog>
  );
}
