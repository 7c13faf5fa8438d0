import type { InputOf, OutputOf } from '../../main/api/index.ts';
import { request } from './api.ts';

export type Writer = 'report' | 'article' | 'method' | 'export' | 'backup';

export interface Prepared<Name extends Writer> {
  url: string;
  name: string;
  output: OutputOf<Name>;
}

/** Copies a file from the browser's computer to the server's, and returns its path there. */
export async function upload(file: File): Promise<string> {
  return (await request<{ path: string }>(`/uploads?${new URLSearchParams({ name: file.name })}`, file)).path;
}

/** Has a handler write its file where the browser can fetch it. */
export function prepareFile<Name extends Writer>(
  handler: Name,
  input: Omit<InputOf<Name>, 'out'>,
  name: string,
  signal?: AbortSignal,
): Promise<Prepared<Name>> {
  return request(`/downloads/${handler}?${new URLSearchParams({ name })}`, input, { signal });
}

/** Electron answers a download with its save dialog, so the window and a browser share this path. */
export async function download<Name extends Writer>(
  handler: Name,
  input: Omit<InputOf<Name>, 'out'>,
  name: string,
  signal?: AbortSignal,
): Promise<Prepared<Name>> {
  const prepared = await prepareFile(handler, input, name, signal);
  Object.assign(document.createElement('a'), { href: prepared.url, download: prepared.name }).click();
  return prepared;
}

export function downloadText(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
