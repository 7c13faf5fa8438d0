import { BrowserWindow, nativeTheme, shell } from 'electron';
import { CHANNELS, type DesktopCommand } from '../../base/desktop.ts';
import { packagePath } from '../../install/layout.ts';

export interface MainWindow {
  open: (url: string) => Promise<void>;
  current: () => BrowserWindow | null;
  raise: () => void;
  /** Commands wait until the page listens. */
  send: (command: DesktopCommand) => void;
  pageIsReady: () => void;
}

export function createMainWindow(): MainWindow {
  let window: BrowserWindow | null = null;
  let waiting: DesktopCommand[] | null = [];
  const send = (command: DesktopCommand): void => {
    if (waiting) waiting.push(command);
    else window?.webContents.send(CHANNELS.command, command);
  };
  return {
    open: (url) => {
      window = newWindow();
      window.on('closed', () => (window = null));
      confine(window, new URL(url).origin);
      return window.loadURL(url);
    },
    current: () => window,
    raise: () => {
      if (window?.isMinimized()) window.restore();
      window?.focus();
    },
    send,
    pageIsReady: () => {
      const commands = waiting ?? [];
      waiting = null;
      commands.forEach(send);
    },
  };
}

function newWindow(): BrowserWindow {
  return new BrowserWindow({
    title: 'Rigbook',
    // Electron remembers the place and size of a named window, and fits them to the displays at hand.
    name: 'main',
    windowStatePersistence: true,
    width: 1280,
    height: 800,
    minWidth: 860,
    minHeight: 540,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181b' : '#ffffff',
    webPreferences: {
      preload: packagePath('out/preload/index.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // A hidden page must still notice the end of a run.
      backgroundThrottling: false,
      // The spell checker would download dictionaries.
      spellcheck: false,
    },
  });
}

function confine({ webContents }: BrowserWindow, origin: string): void {
  webContents.on('will-navigate', (event) => {
    if (URL.parse(event.url)?.origin !== origin) event.preventDefault();
  });
  webContents.setWindowOpenHandler(({ url }) => {
    if (url.startsWith('https://')) void shell.openExternal(url);
    return { action: 'deny' };
  });
  // The copy buttons need this one permission.
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  webContents.session.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(allowed(permission)),
  );
  webContents.session.setPermissionCheckHandler((_contents, permission) => allowed(permission));
}
