import { useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { call } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { useAppInfo } from '../../state/preferences.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';

export function OllamaHostDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { say } = useLocale();
  const client = useQueryClient();
  const info = useAppInfo();
  const [host, setHost] = useState(info.data?.host ?? '');
  const change = async (): Promise<void> => {
    await call('useHost', { host });
    await Promise.all([info.refetch(), client.invalidateQueries({ queryKey: ['ollama'] })]);
  };
  return (
    <FormDialog
      title={say('Choose the Ollama server', 'Ollama-Server wählen')}
      submit={say('Use this server', 'Diesen Server verwenden')}
      onSubmit={change}
      onClose={onClose}
    >
      <TextField
        label={say('Address', 'Adresse')}
        hint={say(
          'Leave it empty for OLLAMA_HOST, or else the server on this machine.',
          'Leer lassen für OLLAMA_HOST, sonst den Server auf diesem Rechner.',
        )}
        placeholder="http://gpu-box:11434"
        value={host}
        onChange={setHost}
      />
    </FormDialog>
  );
}
