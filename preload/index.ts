import { contextBridge, ipcRenderer } from 'electron';
import { CHANNELS, type DesktopBridge, type DesktopCommand } from '../main/base/desktop.ts';

const bridge: DesktopBridge = {
  ready: (lang) => ipcRenderer.send(CHANNELS.ready, lang),
  choosePath: (kind) => ipcRenderer.invoke(CHANNELS.choosePath, kind) as Promise<string | null>,
  notify: (notice) => ipcRenderer.send(CHANNELS.notify, notice),
  onCommand: (listener) => {
    // The event would hand the page all of `ipcRenderer`.
    const pass = (_event: unknown, command: DesktopCommand): void => listener(command);
    ipcRenderer.on(CHANNELS.command, pass);
    return () => void ipcRenderer.removeListener(CHANNELS.command, pass);
  },
};

contextBridge.exposeInMainWorld('rigbookDesktop', bridge);
