/** Ids and hashes as people see them. Commands take any unique prefix. */
export function shortId(id: string): string {
  return id.slice(0, 12);
}
