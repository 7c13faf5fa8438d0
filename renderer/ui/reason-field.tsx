import type { ReactNode } from 'react';
import { useLocale } from '../client/locale.ts';
import { TextAreaField } from './fields.tsx';

export function ReasonField({
  value,
  onChange,
}: {
  value: string;
  onChange: (reason: string) => void;
}): ReactNode {
  const { say } = useLocale();
  return (
    <TextAreaField
      label={say('Reason', 'Begründung')}
      hint={say('Every report of this study will show it.', 'Sie steht in jedem Bericht dieser Studie.')}
      rows={2}
      value={value}
      onChange={onChange}
    />
  );
}
