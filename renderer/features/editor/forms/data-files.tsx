import { FilePlus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RigPath } from '../../../../main/base/findings.ts';
import { useLocale } from '../../../app/locale.ts';
import { Button, IconButton } from '../../../ui/button.tsx';
import { FormDialog } from '../../../ui/dialog.tsx';
import { PathField } from '../../../ui/path-field.tsx';
import { valueAt } from '../yaml/outline.ts';
import { Choice, Grid, Lines, More, Words } from './controls.tsx';
import { DataTable } from './data-table.tsx';
import { namesOf, useForm } from './form.ts';

/** The files of the source at `at`, with a look into one of them. */
export function DataFiles({ at, labelled }: { at: RigPath; labelled?: boolean }): ReactNode {
  const { say } = useLocale();
  const { rig, edit } = useForm();
  const [chosen, setChosen] = useState<string>();
  const [adding, setAdding] = useState(false);
  const files = namesOf(valueAt(rig, [...at, 'files']));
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
              label={say(`Remove ${file} from the rig`, `${file} aus dem Rig entfernen`)}
              icon={X}
              onClick={() => set(files.toSpliced(index, 1))}
            />
          </span>
        ))}
        <Button icon={FilePlus} onClick={() => setAdding(true)}>
          {say('Add a file…', 'Datei hinzufügen …')}
        </Button>
      </div>
      {shown !== undefined && <DataTable at={at} file={shown} labelled={labelled} />}
      <More
        label={say('Format and sheet', 'Format und Tabellenblatt')}
        used={[
          [...at, 'format'],
          [...at, 'sheet'],
        ]}
      >
        <Grid>
          <Choice at={[...at, 'format']} label="Format" placeholder={say('by the file', 'laut Datei')} />
          <Words at={[...at, 'sheet']} label={say('Sheet', 'Tabellenblatt')} />
        </Grid>
      </More>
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

/** The rig's folder, with its separator, and a path as the rig should write it: relative where it lies inside. */
export function useRigFolder(): { folder: string; written: (path: string) => string } {
  const folder = useForm().file.replace(/[^/\\]*$/, '');
  return {
    folder,
    written: (path) => (path.startsWith(folder) ? path.slice(folder.length).replaceAll('\\', '/') : path),
  };
}

function AddFile({ onAdd, onClose }: { onAdd: (file: string) => void; onClose: () => void }): ReactNode {
  const { say } = useLocale();
  const { folder, written } = useRigFolder();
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
