import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { packagePath } from '../../../main/install/layout.ts';
import { createWorkspace } from '../../support/workspace.ts';
import { fakeElectron } from './fake-electron.ts';

// These tests load the built files, as the traps lie in the build: run `npm run build` first.
const PATIENCE = { timeout: 60_000 };
const workspace = createWorkspace();
// One launch serves several tests, which read what it did.
vi.setConfig({ clearMocks: false });

async function launch({ env = {}, ...options } = {}) {
  const electron = fakeElectron(options);
  for (const [name, value] of Object.entries({ ...workspace.environment, ...env })) vi.stubEnv(name, value);
  vi.resetModules();
  vi.doMock('electron', () => electron.module);
  // Returns although the app is not ready: a top-level await of that would hang here, as in Electron.
  await import(packagePath(JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).main));
  vi.unstubAllEnvs();
  return electron;
}

/** Runs the preload as a sandbox does: as a plain script that can require nothing but `electron`. */
function runPreload(electron, frame) {
  const page = {};
  const contextBridge = { exposeInMainWorld: (name, api) => (page[name] = api) };
  const modules = { electron: { contextBridge, ipcRenderer: electron.ipcRendererOf(frame) } };
  const require = (name) => modules[name] ?? expect.fail(`A sandboxed preload cannot require ${name}`);
  runInNewContext(readFileSync(electron.windows[0].options.webPreferences.preload, 'utf8'), {
    require,
    exports: {},
  });
  return page.rigbookDesktop;
}

afterAll(() => workspace.remove());

describe('the window', () => {
  let electron, window, url, ownFrame;

  beforeAll(async () => {
    electron = await launch();
    electron.module.app.emit('open-file', { preventDefault() {} }, '/mail/early.eln');
    electron.becomeReady();
    window = await vi.waitUntil(() => electron.windows[0], PATIENCE);
    url = window.loadURL.mock.calls[0][0];
    ownFrame = { parent: null, origin: new URL(url).origin };
  });
  afterAll(() => electron.module.app.quit());

  test('shows the page of a server that runs under plain Node', async () => {
    expect(await (await fetch(url)).text()).toContain('<title>Rigbook</title>');
    expect(electron.module.app.setPath).toHaveBeenCalledWith('userData', workspace.path('home', 'window'));
  });

  test('is sandboxed, isolated and remembered', () => {
    expect(window.options).toMatchObject({
      name: 'main',
      windowStatePersistence: true,
      webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
    });
  });

  test('stays on its own page, opens no second window and grants no device', () => {
    const navigates = (target) => {
      const event = { url: target, preventDefault: vi.fn() };
      window.webContents.emit('will-navigate', event);
      return event.preventDefault.mock.calls.length === 0;
    };
    expect(
      [`${ownFrame.origin}/machines`, 'https://example.org/', 'file:///notes.txt'].map(navigates),
    ).toEqual([true, false, false]);

    const open = window.webContents.setWindowOpenHandler.mock.calls[0][0];
    for (const target of ['https://example.org/paper', 'file:///notes.txt'])
      expect(open({ url: target })).toEqual({ action: 'deny' });
    expect(electron.module.shell.openExternal.mock.calls).toEqual([['https://example.org/paper']]);

    const answer = vi.fn();
    window.webContents.session.setPermissionRequestHandler.mock.calls[0][0](
      window.webContents,
      'media',
      answer,
    );
    expect(answer).toHaveBeenCalledWith(false);
  });

  test('hands bundles and menu commands to the page once it listens', () => {
    const bridge = runPreload(electron, ownFrame);
    const heard = vi.fn();
    bridge.onCommand(heard);
    expect(heard).not.toHaveBeenCalled();
    bridge.ready('de');
    electron.module.app.emit('second-instance', {}, ['electron', '--flag=x.eln', 'late.eln'], workspace.dir);
    const [menu] = electron.module.Menu.setApplicationMenu.mock.lastCall;
    menu
      .find(({ label }) => label === 'Datei')
      .submenu.find(({ accelerator }) => accelerator === 'CmdOrCtrl+N')
      .click();

    expect(heard.mock.calls).toEqual([
      [{ command: 'open-bundle', path: '/mail/early.eln' }],
      [{ command: 'open-bundle', path: workspace.path('late.eln') }],
      [{ command: 'go', route: '/new' }],
    ]);
    expect(window.restore).toHaveBeenCalled();
    expect(electron.windows).toHaveLength(1);
  });

  test('opens native dialogs and notifications for its own top frame only', async () => {
    const notice = { title: 'Done', body: '12 cells', route: '/runs/abc' };
    for (const frame of [
      null,
      { parent: null, origin: 'https://example.org' },
      { ...ownFrame, parent: ownFrame },
    ]) {
      const stranger = runPreload(electron, frame);
      await expect(stranger.choosePath('rig')).rejects.toThrow('Refused');
      stranger.notify(notice);
    }
    expect(electron.notifications).toEqual([]);

    const bridge = runPreload(electron, ownFrame);
    expect(await bridge.choosePath('folder')).toBeNull();
    electron.module.dialog.showOpenDialog.mockResolvedValueOnce({
      canceled: false,
      filePaths: ['/lab/rig.yaml'],
    });
    expect(await bridge.choosePath('rig')).toBe('/lab/rig.yaml');

    const heard = vi.fn();
    bridge.onCommand(heard);
    bridge.notify(notice);
    expect(electron.notifications.map(({ options }) => options)).toEqual([
      { title: 'Done', body: '12 cells' },
    ]);
    electron.notifications[0].emit('click');
    expect(heard).toHaveBeenCalledWith({ command: 'go', route: '/runs/abc' });
  });

  test('takes its server along when it closes', async () => {
    electron.module.app.emit('window-all-closed');
    await vi.waitFor(() => expect(fetch(url)).rejects.toThrow(), PATIENCE);
    expect(electron.module.dialog.showErrorBox).not.toHaveBeenCalled();
  });
});

test('without the sandbox no window opens unless the user agrees', async () => {
  const { module, becomeReady, windows } = await launch({ switches: ['no-sandbox'] });
  becomeReady();
  await vi.waitFor(() => expect(module.app.quit).toHaveBeenCalled(), PATIENCE);
  expect([module.dialog.showMessageBox.mock.calls[0][0].detail, windows]).toEqual([
    expect.stringContaining('.deb'),
    [],
  ]);
});

test('on Windows it has the id of its installer', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const { module } = await launch({ env: { RIGBOOK_NODE: process.execPath } });
  platform.mockRestore();
  module.app.quit();
  const [id] = module.app.setAppUserModelId.mock.calls[0];
  expect(readFileSync(packagePath('electron-builder.yml'), 'utf8')).toContain(`appId: ${id}\n`);
});

test('a second instance quits without a window', async () => {
  const electron = await launch({ firstInstance: false });
  expect(electron.module.app.quit).toHaveBeenCalled();
  expect(electron.module.app.listenerCount('second-instance')).toBe(0);
});

test.each([
  ['Node.js is missing', { RIGBOOK_NODE: workspace.path('no-node') }, 'npm install'],
  [
    'the notebook is unreadable',
    {
      RIGBOOK_SERVE_OPTIONS: JSON.stringify(['--notebook', workspace.write('odd.sqlite', 'x'.repeat(4096))]),
    },
    'odd.sqlite',
  ],
])('it says so when %s', async (_case, env, words) => {
  const { module } = await launch({ env });
  await vi.waitFor(() => expect(module.app.exit).toHaveBeenCalledWith(1), PATIENCE);
  expect(module.dialog.showErrorBox.mock.calls).toEqual([['Rigbook', expect.stringContaining(words)]]);
});
