import { join, resolve } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { messageOf } from '../../base/errors.ts';
import { createLocale, type Locale } from '../../document/locale.ts';
import { rigbookHome } from '../../install/home.ts';
import { answerPage } from './ipc.ts';
import { menuTemplate } from './menu.ts';
import { startServerProcess } from './server-process.ts';
import { createMainWindow } from './window.ts';

/** As in electron-builder.yml. */
const APP_ID = 'org.rigbook.app';

function bundlesIn(argv: string[], folder: string): string[] {
  return argv.filter((word) => /^[^-].*\.eln$/i.test(word)).map((file) => resolve(folder, file));
}

function fail(message: string): void {
  dialog.showErrorBox('Rigbook', message);
  app.exit(1);
}

function localeOf(lang: string): Locale {
  return createLocale(lang.startsWith('de') ? 'de' : 'en');
}

/** An AppImage's launcher turns the sandbox off by itself where the system does not allow it. */
async function agreesToNoSandbox({ say }: Locale): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: say('Chromium’s sandbox is off', 'Die Sandbox von Chromium ist ausgeschaltet'),
    detail: say(
      'The window shows what models and other people’s bundles contain. On Ubuntu 24.04 and later, install the .deb package, whose AppArmor profile allows the sandbox.',
      'Das Fenster zeigt, was Modelle und fremde Bündel enthalten. Installieren Sie ab Ubuntu 24.04 das .deb-Paket; sein AppArmor-Profil erlaubt die Sandbox.',
    ),
    buttons: say(['Quit', 'Open without the sandbox'], ['Beenden', 'Ohne Sandbox öffnen']),
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

function launch(): void {
  // The instance lock lives in this folder, so there is one window per RIGBOOK_HOME.
  app.setPath('userData', join(rigbookHome(process.env), 'window'));
  if (!app.requestSingleInstanceLock()) return app.quit();

  // The installer's shortcut has this id. Without it, Windows shows no notifications.
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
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
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(localeOf(lang), window.send)));
  };
  // A top-level `await app.whenReady()` would hang an ES module entry.
  Promise.all([server.url, app.whenReady()])
    .then(async ([url]) => {
      if (app.commandLine.hasSwitch('no-sandbox') && !(await agreesToNoSandbox(localeOf(app.getLocale()))))
        return app.quit();
      setMenu(app.getLocale());
      answerPage(window, new URL(url).origin, setMenu);
      await window.open(url);
    })
    .catch((error: unknown) => fail(messageOf(error)));
}

launch();
