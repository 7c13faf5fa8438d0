import type { DesktopBridge } from '../../main/base/desktop.ts';

/** The Electron shell; undefined in a browser. */
export const desktop = (window as { rigbookDesktop?: DesktopBridge }).rigbookDesktop;

/** A `<style>` element needs this to pass the content security policy: see `EditorView.cspNonce`. */
export function styleNonce(): string {
  return document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')?.content ?? '';
}
