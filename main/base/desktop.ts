/** What passes between the Electron shell and the page. In a browser the page does without it. */

export const CHANNELS = {
  ready: 'rigbook:ready',
  choosePath: 'rigbook:choose-path',
  notify: 'rigbook:notify',
  command: 'rigbook:command',
} as const;

export const PATH_KINDS = ['rig', 'file', 'folder'] as const;
export type PathKind = (typeof PATH_KINDS)[number];

export type DesktopCommand =
  | { command: 'go'; route: string }
  | { command: 'palette' | 'open-rig' | 'shortcuts' }
  | { command: 'open-bundle'; path: string };

export interface Notice {
  title: string;
  body: string;
  /** Where a click on the notification leads. */
  route: string;
}

export interface DesktopBridge {
  /** Tells the shell that the page listens for commands, and in which language menus should be. */
  ready: (lang: 'en' | 'de') => void;
  /** Null when the dialog was cancelled. */
  choosePath: (kind: PathKind) => Promise<string | null>;
  notify: (notice: Notice) => void;
  /** Returns the function that stops listening. */
  onCommand: (listener: (command: DesktopCommand) => void) => () => void;
}
