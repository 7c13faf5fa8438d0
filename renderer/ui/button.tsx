import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';

export type ButtonVariant = 'primary' | 'danger' | 'quiet';

interface Look {
  variant?: ButtonVariant;
  icon?: LucideIcon;
}

type ButtonProps = Look & ComponentProps<'button'> & { busy?: boolean };

export function Button({ variant, icon: Icon, busy, disabled, children, ...rest }: ButtonProps): ReactNode {
  const shape = children === undefined ? 'icon-only' : '';
  return (
    <button
      type="button"
      className={`button ${variant ?? ''} ${shape}`}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="quiet" aria-label={label} title={label} {...rest} />;
}

export function LinkButton({
  href,
  variant,
  icon: Icon,
  children,
}: Look & { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className={`button ${variant ?? ''}`}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
