import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Dialog } from '../ui/dialog.tsx';
import type { Action } from '../ui/menu.tsx';
import { useLocale } from '../client/locale.ts';

export interface Command extends Action {
  /** Shown after the label, and searched with it. */
  detail?: string;
  /** As `useKeys` takes them. */
  keys?: string;
}

const MOST_SHOWN = 50;

export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className="row keys">
      {keys.split(' ').map((key, index) => (
        <kbd key={index}>{key.length === 1 ? key.toUpperCase() : key}</kbd>
      ))}
    </span>
  );
}

export function Palette({ commands, onClose }: { commands: Command[]; onClose: () => void }): ReactNode {
  const { say } = useLocale();
  const id = useId();
  const [text, setText] = useState('');
  const [active, setActive] = useState(0);
  const words = text.toLowerCase().split(/\s+/);
  const found = commands
    .filter(({ label, detail }) =>
      words.every((word) => `${label} ${detail ?? ''}`.toLowerCase().includes(word)),
    )
    .slice(0, MOST_SHOWN);
  const choose = (command: Command | undefined): void => {
    if (!command) return;
    onClose();
    command.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!['Enter', 'ArrowDown', 'ArrowUp'].includes(event.key) || found.length === 0) return;
    event.preventDefault();
    if (event.key === 'Enter') return choose(found[active]);
    const next = (active + (event.key === 'ArrowDown' ? 1 : found.length - 1)) % found.length;
    setActive(next);
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' });
  };
  const title = say('Search or run a command', 'Suchen oder Befehl ausführen');
  return (
    <Dialog title={title} wide light onClose={onClose}>
      <input
        className="palette-input"
        role="combobox"
        aria-label={title}
        aria-expanded={found.length > 0}
        aria-controls={id}
        aria-activedescendant={found[active] && `${id}-${active}`}
        placeholder={`${title} …`}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      {found.length === 0 && <p className="muted dialog-body">{say('Nothing matches.', 'Keine Treffer.')}</p>}
      <ul id={id} className="options" role="listbox" aria-label={title} hidden={found.length === 0}>
        {found.map((command, index) => (
          <li
            key={index}
            id={`${id}-${index}`}
            className="row option"
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(command)}
          >
            <command.icon />
            <span className="clip">{command.label}</span>
            <span className="muted clip grow">{command.detail}</span>
            {command.keys && <Keys keys={command.keys} />}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
