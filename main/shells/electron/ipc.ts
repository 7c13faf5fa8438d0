import {
  dialog,
  ipcMain,
  Notification,
  type IpcMainEvent,
  type IpcMainInvokeEvent,
  type OpenDialogOptions,
} from 'electron';
import { z } from 'zod';
import { CHANNELS, PATH_KINDS, type PathKind } from '../../base/desktop.ts';
import type { MainWindow } from './window.ts';

const DIALOGS: Record<PathKind, OpenDialogOptions> = {
  rig: { properties: ['openFile'], filters: [{ name: 'YAML', extensions: ['yaml', 'yml'] }] },
  file: { properties: ['openFile'] },
  folder: { properties: ['openDirectory', 'createDirectory'] },
};

const noticeSchema = z.object({ title: z.string(), body: z.string(), route: z.string().startsWith('/') });

/** Answers the preload's messages, and only those from the top frame of our own page. */
export function answerPage(window: MainWindow, origin: string, onLanguage: (lang: string) => void): void {
  const trusted = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    senderFrame !== null && senderFrame.parent === null && senderFrame.origin === origin;

  ipcMain.on(CHANNELS.ready, (event, lang: unknown) => {
    if (!trusted(event)) return;
    onLanguage(String(lang));
    window.pageIsReady();
  });

  ipcMain.handle(CHANNELS.choosePath, async (event, kind: unknown) => {
    const parent = window.current();
    if (!trusted(event) || !parent) throw new Error('Refused: the message is not from the Rigbook window.');
    const { filePaths } = await dialog.showOpenDialog(parent, DIALOGS[z.enum(PATH_KINDS).parse(kind)]);
    return filePaths[0] ?? null;
  });

  // A notification that is garbage-collected no longer reports its click.
  let shown: Notification | undefined;
  ipcMain.on(CHANNELS.notify, (event, message: unknown) => {
    const notice = noticeSchema.safeParse(message).data;
    if (!trusted(event) || !notice || !Notification.isSupported()) return;
    shown = new Notification({ title: notice.title, body: notice.body });
    shown.on('click', () => {
      window.raise();
      window.send({ command: 'go', route: notice.route });
    });
    shown.show();
  });
}
