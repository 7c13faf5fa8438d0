import { join, resolve } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { messageOf } from '../../base/errors.ts';
import { createLocale } from '../../document/locale.ts';
import { rigbookHome } from '../../install/home.ts';
import { answerPage } from './ipc.ts';
import { menuTemplate } from './menu.ts';
import { startServerProcess } from './server-process.ts';
import { createMainWindow } from './window.ts';

function bundlesIn(argv: string[], folder: string): string[] {
  return argv.filter((word) => /^[^-].*\.eln$/i.test(word)).map((file) => resolve(folder, file));
}

function fail(message: string): void {
  dialog.showErrorBox('Rigbook', message);
  app.exit(1);
}

function launch(): void {
  // The instance lock lives in this folder, so there is one window per RIGBOOK_HOME.
  app.setPath('userData', join(rigbookHome(process.env), 'window'));
  if (!app.requestSingleInstanceLock()) return app.quit();

  const window = createMainWindow();
  const openBundle = (path: string): void => window.send({ command: 'open-bundle', path });
  bundlesIn(process.argv, process.cwd()).forEach(openBundle);
  // macOS sends this before the app is ready when a double click starts it.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    openBundle(path);
  });
  app.on('second-instance', (_event, argv, folder) => {
    window.raise();
    bundlesIn(argv, folder).forEach(openBundle);
  });
  // Runs are processes of their own, so quitting costs no measurement.
  app.on('window-all-closed', () => app.quit());

  const server = startServerProcess(process.env, fail);
  app.on('will-quit', server.stop);
  const setMenu = (lang: string): void => {
    const locale = createLocale(lang.startsWith('de') ? 'de' : 'en');
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(locale, window.send)));
  };
  // A top-level `await app.whenReady()` would hang an ES module entry.
  Promise.all([server.url, app.whenReady()])
    .then(async ([url]) => {
      setMenu(app.getLocale());
      answerPage(window, new URL(url).origin, setMenu);
      await window.open(url);
    })
    .catch((error: unknown) => fail(messageOf(error)));
}

launch();
