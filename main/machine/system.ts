import { readFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';

/** The operating system's name and release, where it reports them. */
export async function systemRelease(): Promise<{ distro?: string; release?: string }> {
  if (process.platform !== 'linux') return (await import('systeminformation/os-info')).osInfo();
  // On Linux the library also starts a dozen programs, and one of them looks the host name up in the DNS.
  const text = await readFile('/etc/os-release', 'utf8').catch(() => readFile('/usr/lib/os-release', 'utf8'));
  const { NAME, VERSION_ID } = parseEnv(text);
  return { distro: NAME, release: VERSION_ID };
}
