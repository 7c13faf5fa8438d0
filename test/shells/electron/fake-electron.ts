import { EventEmitter } from 'node:events';
import { vi } from 'vitest';

/** The part of Electron that the shell uses, with the shapes of electron.d.ts. */
export function fakeElectron({ firstInstance = true, switches = [] } = {}) {
  const ready = Promise.withResolvers();
  let isReady = false;
  const app = Object.assign(new EventEmitter(), {
    setPath: vi.fn(),
    setAppUserModelId: vi.fn(),
    commandLine: { hasSwitch: (name) => switches.includes(name) },
    requestSingleInstanceLock: () => firstInstance,
    whenReady: () => ready.promise,
    getLocale: () => 'en-GB',
    quit: vi.fn(() => app.emit('will-quit')),
    exit: vi.fn(),
  });

  const windows = [];
  class BrowserWindow extends EventEmitter {
    loadURL = vi.fn(async () => {});
    isMinimized = () => true;
    restore = vi.fn();
    focus = vi.fn();
    webContents = Object.assign(new EventEmitter(), {
      send: vi.fn(),
      setWindowOpenHandler: vi.fn(),
      session: { setPermissionRequestHandler: vi.fn(), setPermissionCheckHandler: vi.fn() },
    });

    constructor(options) {
      super();
      if (!isReady) throw new Error('Cannot create BrowserWindow before app is ready');
      this.options = options;
      windows.push(this);
    }
  }

  const notifications = [];
  class Notification extends EventEmitter {
    static isSupported = () => true;
    constructor(options) {
      super();
      this.options = options;
    }
    show() {
      notifications.push(this);
    }
  }

  const invocable = new Map();
  const ipcMain = Object.assign(new EventEmitter(), {
    handle: (channel, handler) => invocable.set(channel, handler),
  });

  return {
    windows,
    notifications,
    becomeReady() {
      isReady = true;
      ready.resolve();
    },
    /** What a preload in the given frame gets as `ipcRenderer`. */
    ipcRendererOf(senderFrame) {
      const ipcRenderer = Object.assign(new EventEmitter(), {
        send: (channel, ...args) => ipcMain.emit(channel, { senderFrame }, ...structuredClone(args)),
        invoke: async (channel, ...args) => invocable.get(channel)({ senderFrame }, ...structuredClone(args)),
      });
      windows[0].webContents.send.mockImplementation((channel, message) =>
        ipcRenderer.emit(channel, { sender: ipcRenderer }, message),
      );
      return ipcRenderer;
    },
    module: {
      app,
      BrowserWindow,
      Notification,
      ipcMain,
      dialog: {
        showMessageBox: vi.fn(async ({ defaultId }) => ({ response: defaultId })),
        showErrorBox: vi.fn(),
        showOpenDialog: vi.fn(async () => ({ canceled: true, filePaths: [] })),
      },
      Menu: { buildFromTemplate: (template) => template, setApplicationMenu: vi.fn() },
      nativeTheme: { shouldUseDarkColors: false },
      shell: { openExternal: vi.fn() },
    },
  };
}
