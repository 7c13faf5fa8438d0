import type { UseQueryResult } from '@tanstack/react-query';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocale } from '../client/locale.ts';
import { Button } from './button.tsx';
import { ErrorNotice } from './notice.tsx';

export function Loading({ label }: { label?: string }): ReactNode {
  const { say } = useLocale();
  return (
    <div className="row loading" role="status">
      <LoaderCircle className="spin" />
      {label ?? say('Loading…', 'Wird geladen …')}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

/** The loading and error states of a query, and its content once it is there. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { say } = useLocale();
  if (query.isPending) return <Loading />;
  if (!query.isError) return children(query.data);
  const retry = <Button onClick={() => void query.refetch()}>{say('Try again', 'Erneut versuchen')}</Button>;
  return <ErrorNotice error={query.error} action={retry} />;
}

export function ProgressBar({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total: number;
}): ReactNode {
  return (
    <div
      className="progress"
      role="progressbar"
      aria-label={label}
      aria-valuenow={done}
      aria-valuemax={total}
    >
      {done > 0 && total > 0 ? (
        <div style={{ width: `${(100 * done) / total}%` }} />
      ) : (
        <div key="waiting" className="waiting" />
      )}
    </div>
  );
}
