import { useState, type ReactNode } from 'react';
import { useAction, useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { routes } from '../../client/routes.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { ErrorNotice } from '../../ui/notice.tsx';
import { PathField } from '../../ui/path-field.tsx';

/** All that the page knows is of the notebook that it leaves. */
function reload(): void {
  location.assign(routes.notebook);
}

export function OtherNotebooks(): ReactNode {
  const open = useAction('openNotebook');
  const { say } = useLocale();
  const others = useApi('notebooks', {}).data ?? [];
  return (
    <>
      {others.map((file) => (
        <div key={file} className="row">
          <code className="clip grow" title={file}>
            {file}
          </code>
          <Button
            busy={open.isPending}
            onClick={() => open.mutate({ file, how: 'itself' }, { onSuccess: reload })}
          >
            {say('Switch', 'Wechseln')}
          </Button>
        </div>
      ))}
      <ErrorNotice error={open.error} />
    </>
  );
}

export function OpenNotebookDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { say } = useLocale();
  const [file, setFile] = useState('');
  const [isNew, setNew] = useState(false);
  const open = useAction('openNotebook');
  return (
    <FormDialog
      title={say('Open a notebook', 'Laborbuch öffnen')}
      submit={isNew ? say('Create', 'Anlegen') : say('Open', 'Öffnen')}
      ready={file.trim() !== ''}
      onSubmit={() => open.mutateAsync({ file: file.trim(), how: isNew ? 'new' : 'itself' }).then(reload)}
      onClose={onClose}
    >
      <PathField
        kind="file"
        label={say('Notebook file', 'Datei des Laborbuchs')}
        value={file}
        onChange={setFile}
      />
      <Checkbox value={isNew} onChange={setNew}>
        {say('Create a new, empty one there', 'Dort ein neues, leeres anlegen')}
      </Checkbox>
    </FormDialog>
  );
}

/** For a notebook that was offered for import. */
export function Backup({ file }: { file: string }): ReactNode {
  const { say } = useLocale();
  const [open, restore] = [useAction('openNotebook'), useAction('restoreNotebook')];
  const [isAsking, setAsking] = useState(false);
  return (
    <div className="stack">
      <p>
        {say(
          'This is a whole notebook, or a backup of one.',
          'Dies ist ein ganzes Laborbuch oder dessen Sicherung.',
        )}
      </p>
      <ErrorNotice error={open.error} />
      <div className="row">
        <Button
          variant="primary"
          busy={open.isPending}
          onClick={() => open.mutate({ file, how: 'copy' }, { onSuccess: reload })}
        >
          {say('Open a copy', 'Kopie öffnen')}
        </Button>
        <Button onClick={() => setAsking(true)}>{say('Restore…', 'Wiederherstellen …')}</Button>
      </div>
      {isAsking && (
        <FormDialog
          title={say(
            'Put this backup in the notebook’s place?',
            'Das Laborbuch durch diese Sicherung ersetzen?',
          )}
          submit={say('Restore', 'Wiederherstellen')}
          onSubmit={() => restore.mutateAsync({ file }).then(reload)}
          onClose={() => setAsking(false)}
        >
          <p className="muted">
            {say(
              'The notebook as it is now is kept beside it, and you can switch to it.',
              'Das jetzige Laborbuch bleibt daneben erhalten; Sie können dorthin wechseln.',
            )}
          </p>
        </FormDialog>
      )}
    </div>
  );
}
