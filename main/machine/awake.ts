import { spawn } from 'node:child_process';

/** ES_CONTINUOUS | ES_SYSTEM_REQUIRED lasts as long as the thread that set it. */
const WINDOWS_SCRIPT = [
  `$native = Add-Type -Name Power -PassThru -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`,
  '$native::SetThreadExecutionState([uint32]2147483649)',
  '[Console]::In.ReadToEnd()',
].join('\n');

function inhibitor(): [command: string, ...options: string[]] {
  if (process.platform === 'darwin') return ['caffeinate', '-i', '-s', 'cat'];
  if (process.platform === 'win32') {
    const script = Buffer.from(WINDOWS_SCRIPT, 'utf16le').toString('base64');
    return ['powershell.exe', '-NoProfile', '-NonInteractive', '-EncodedCommand', script];
  }
  return ['systemd-inhibit', '--what=idle:sleep', '--who=Rigbook', '--why=A run is measuring', 'cat'];
}

/**
 * Keeps the machine from sleeping until the returned function is called, where the platform has a way.
 * The inhibitor lives until its input closes, so it also ends when this process is killed.
 */
export function keepAwake(): () => void {
  const [command, ...options] = inhibitor();
  // In a session of its own it has no terminal on which to ask for a password.
  const detached = process.platform !== 'win32';
  const child = spawn(command, options, { stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true, detached });
  child.on('error', () => undefined).unref();
  child.stdin.on('error', () => undefined);
  return () => void child.stdin.destroy();
}
