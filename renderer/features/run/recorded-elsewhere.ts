/** Another tool's results had no smoke test and no lock here, and cannot be resumed or regraded. */
export function isRecordedElsewhere({ kind }: { kind: string }): boolean {
  return kind === 'external';
}
