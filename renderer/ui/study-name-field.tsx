import type { ReactNode } from 'react';
import type { Locale } from '../../main/document/locale.ts';
import { useLocale } from '../client/locale.ts';
import { TextField } from './fields.tsx';

export function takenNameWords({ say }: Locale): string {
  return say('The notebook has a study of this name.', 'Das Laborbuch hat schon eine Studie dieses Namens.');
}

export function StudyNameField({
  isTaken,
  ...field
}: {
  value: string;
  onChange: (name: string) => void;
  isTaken?: boolean;
}): ReactNode {
  const locale = useLocale();
  return (
    <TextField
      label={locale.say('Name of the study', 'Name der Studie')}
      hint={isTaken && <span className="tone-bad">{takenNameWords(locale)}</span>}
      aria-invalid={isTaken}
      {...field}
    />
  );
}
