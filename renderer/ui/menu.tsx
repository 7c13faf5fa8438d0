import { Ellipsis, type LucideIcon } from 'lucide-react';
import { useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { IconButton } from './button.tsx';

export interface Action {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll('button')];
  const index = items.findIndex((item) => item === document.activeElement);
  items.at((index + (event.key === 'ArrowDown' ? 1 : -1)) % items.length)?.focus();
}

export function Menu({ label, actions }: { label: string; actions: Action[] }): ReactNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const placeUnder = (button: HTMLElement): void => {
    const { bottom, right } = button.getBoundingClientRect();
    menu.current?.style.setProperty('inset', `${bottom + 4}px ${innerWidth - right}px auto auto`);
  };
  return (
    <>
      <IconButton
        label={label}
        icon={Ellipsis}
        aria-haspopup="menu"
        popoverTarget={id}
        onClick={(event) => placeUnder(event.currentTarget)}
      />
      <div
        ref={menu}
        id={id}
        className="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        onKeyDown={moveFocus}
        onToggle={(event) => event.newState === 'open' && menu.current?.querySelector('button')?.focus()}
      >
        {actions.map(({ label, icon: Icon, run }) => (
          <button
            key={label}
            type="button"
            role="menuitem"
            onClick={() => {
              menu.current?.hidePopover();
              run();
            }}
          >
            <Icon />
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
