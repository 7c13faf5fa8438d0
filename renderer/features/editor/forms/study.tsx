import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call, refresh, useApi } from '../../../app/api.ts';
import { useLocale } from '../../../app/locale.ts';
import { Button } from '../../../ui/button.tsx';
import { ErrorNotice, Notice } from '../../../ui/notice.tsx';
import { useToast } from '../../../ui/toasts.tsx';
import { Lines, Words } from './controls.tsx';
import { useForm } from './form.ts';

export function StudyForm(): ReactNode {
  const { say } = useLocale();
  const { rig } = useForm();
  const measured = useApi('shelf', {}).data?.some(
    ({ study, runs }) => study === rig.study && runs.length > 0,
  );
  const perLine = say('One a line', 'Je Zeile ein Eintrag');
  return (
    <div className="stack">
      <Words
        at={['study']}
        required
        label={say('Name', 'Name')}
        hint={say(
          'The notebook keeps runs under this name. Another name starts another study.',
          'Unter diesem Namen führt das Laborbuch die Läufe. Ein anderer Name beginnt eine andere Studie.',
        )}
      />
      <Words at={['title']} label={say('Title', 'Titel')} />
      <Words
        at={['question']}
        rows={1}
        label={say('Question', 'Frage')}
        placeholder={say('What the study asks', 'Was die Studie fragt')}
      />
      <Lines at={['authors']} label={say('Authors', 'Verfasst von')} placeholder={perLine} />
      <Words
        at={['prose']}
        rows={3}
        label={say('Your text for the report', 'Ihr Text für den Bericht')}
        placeholder="Markdown"
      />
      <Lines
        at={['limitations']}
        label={say('What this does not show', 'Was dies nicht zeigt')}
        placeholder={perLine}
      />
      {measured && <StoreWords />}
    </div>
  );
}

/** Reports are written from the notebook, so new words must get there. */
function StoreWords(): ReactNode {
  const { say } = useLocale();
  const { file, save } = useForm();
  const client = useQueryClient();
  const toast = useToast();
  const store = useMutation({
    async mutationFn() {
      if (!(await save())) return;
      await call('describe', { rig: file });
      toast({ text: say('Reports now use these words.', 'Berichte verwenden jetzt diese Texte.') });
      await refresh(client);
    },
  });
  const action = (
    <Button busy={store.isPending} onClick={() => store.mutate()}>
      {say('Use in reports', 'In Berichte übernehmen')}
    </Button>
  );
  return (
    <>
      <Notice action={action}>
        {say(
          'These words can change without measuring again.',
          'Diese Texte lassen sich ändern, ohne neu zu messen.',
        )}
      </Notice>
      <ErrorNotice error={store.error} />
    </>
  );
}
