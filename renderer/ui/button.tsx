import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';

export type ButtonVariant = 'primary' | 'danger' | 'quiet';

interface Look {
  variant?: ButtonVariant;
  icon?: LucideIcon;
}

type ButtonProps = Look & ComponentProps<'button'> & { busy?: boolean };

export function Button({
  variant,
  icon: Icon,
  busy,
  disabled,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  const shape = children === undefined ? 'icon-only' : '';
  return (
    <button
      type="button"
      className={`button ${variant ?? ''} ${shape}`}
      disabled={disabled || busy}
      // One that can be busy starts something, and a double click must start it once, whatever lies under the second.
      onClick={(event) =>
        busy !== undefined && event.detail > 1 ? event.preventDefault() : onClick?.(event)
      }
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
