import { useQueryClient } from '@tanstack/react-query';
import { useId, useRef, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { call, refresh, useApi } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { routes } from '../../client/routes.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, FormDialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { freeName } from './forms/form.ts';
import { useInstalledModels } from './forms/model-picker.tsx';

interface Converted {
  rig: string;
  remarks: string[];
}

/** Converts promptfoo's configuration, says what that changed, and then opens the editor. */
export function ConvertDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [converted, setConverted] = useState<Converted>();
  return converted ? (
    <Remarks {...converted} onClose={onClose} />
  ) : (
    <Choices onConverted={setConverted} onClose={onClose} />
  );
}

function Choices({
  onConverted,
  onClose,
}: {
  onConverted: (converted: Converted) => void;
  onClose: () => void;
}): ReactNode {
  const { say, lang } = useLocale();
  const list = useId();
  const [from, setFrom] = useState('');
  const [judge, setJudge] = useState('');
  const [typed, setTyped] = useState<string>();
  const made = useRef<Converted>(null);
  const parent = useApi('studiesFolder', {}, { follows: 'nothing', gcTime: 0 }).data;
  const installed = useInstalledModels().data;
  const folder = typed ?? (parent ? parent.folder + freeName('from-promptfoo', parent.names) : '');
  const convert = async (): Promise<void> => {
    const paths = { from: from.trim(), folder: folder.trim() };
    made.current = await call('startFromPromptfoo', { ...paths, judge: judge.trim() || undefined, lang });
  };
  return (
    <FormDialog
      title={say('Convert from promptfoo', 'Aus promptfoo umwandeln')}
      submit={say('Convert', 'Umwandeln')}
      ready={from.trim() !== '' && folder.trim() !== ''}
      onSubmit={convert}
      onClose={() => (made.current ? onConverted(made.current) : onClose())}
    >
      <PathField
        kind="rig"
        label={say('Configuration', 'Konfiguration')}
        hint={say(
          'A promptfooconfig.yaml on the machine where Rigbook runs.',
          'Eine promptfooconfig.yaml auf dem Rechner, auf dem Rigbook läuft.',
        )}
        value={from}
        onChange={setFrom}
      />
      <TextField
        label={say('Judge', 'Richtermodell')}
        hint={say(
          'The model in Ollama that grades rubrics. Leave it empty to keep a local one that the configuration names.',
          'Das Modell in Ollama, das Rubriken bewertet. Leer bleibt es bei einem lokalen, das die Konfiguration nennt.',
        )}
        list={list}
        value={judge}
        onChange={setJudge}
      />
      <datalist id={list}>
        {installed?.reachable && installed.models.map(({ name }) => <option key={name} value={name} />)}
      </datalist>
      <PathField kind="folder" label={say('Folder', 'Ordner')} value={folder} onChange={setTyped} />
    </FormDialog>
  );
}

function Remarks({ rig, remarks, onClose }: Converted & { onClose: () => void }): ReactNode {
  const { say } = useLocale();
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const edit = (): void => {
    navigate(routes.edit(rig));
    // Where the rig cannot be read yet, the editor says why.
    call('openRig', { rig }).then(
      () => refresh(client),
      () => null,
    );
  };
  const title = say('Not carried over, or changed', 'Nicht übernommen oder geändert');
  return (
    <Dialog wide title={title} onClose={onClose}>
      <div className="stack dialog-body">
        <h2>{title}</h2>
        <p className="muted">
          {remarks.length > 0
            ? say(
                'The rig is written. This list also stands at its top.',
                'Der Prüfstand ist geschrieben. Diese Liste steht auch an seinem Anfang.',
              )
            : say('Nothing. The rig is written.', 'Nichts. Der Prüfstand ist geschrieben.')}
        </p>
        <ul className="stack tight">
          {remarks.map((remark) => (
            <li key={remark}>{remark.replaceAll('`', '')}</li>
          ))}
        </ul>
        <div className="row dialog-actions">
          <Button onClick={onClose}>{say('Close', 'Schließen')}</Button>
          <Button variant="primary" onClick={edit}>
            {say('Edit rig', 'Prüfstand bearbeiten')}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
