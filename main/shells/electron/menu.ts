import type { MenuItemConstructorOptions as Item } from 'electron';
import type { DesktopCommand } from '../../base/desktop.ts';
import type { Locale } from '../../document/locale.ts';

export function menuTemplate({ say }: Locale, send: (command: DesktopCommand) => void): Item[] {
  const item = (label: string, key: string, command: DesktopCommand): Item => ({
    label,
    accelerator: `CmdOrCtrl+${key}`,
    click: () => send(command),
  });
  const go = (label: string, key: string, route: string): Item => item(label, key, { command: 'go', route });
  const mac = process.platform === 'darwin';
  return [
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    {
      label: say('File', 'Datei'),
      submenu: [
        go(say('New study', 'Neue Studie'), 'N', '/new'),
        item(say('Open rig…', 'Prüfstand öffnen …'), 'O', { command: 'open-rig' }),
        go(say('Import bundle…', 'Bündel importieren …'), 'I', '/import'),
        { type: 'separator' },
        { role: mac ? 'close' : 'quit' },
      ],
    },
    { label: say('Edit', 'Bearbeiten'), role: 'editMenu' },
    {
      label: say('Go', 'Gehe zu'),
      submenu: [
        item(say('Search or run a command…', 'Suchen oder Befehl ausführen …'), 'K', { command: 'palette' }),
        go(say('Home', 'Start'), '1', '/'),
        go(say('Compare', 'Vergleichen'), '2', '/compare'),
        go(say('Machines', 'Rechner'), '3', '/machines'),
        go(say('Notebook', 'Laborbuch'), '4', '/notebook'),
      ],
    },
    { label: say('View', 'Ansicht'), role: 'viewMenu' },
    { label: say('Window', 'Fenster'), role: 'windowMenu' },
    {
      label: say('Help', 'Hilfe'),
      role: 'help',
      submenu: [item(say('Keyboard shortcuts', 'Tastenkürzel'), '/', { command: 'shortcuts' })],
    },
  ];
}
