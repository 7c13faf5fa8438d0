// Eine Funktion je Werkzeug. Was sie zurückgibt oder als Fehler wirft, erfährt das Modell.
function serverOf(state, host) {
  if (!Object.hasOwn(state.servers, host)) throw new Error('Diesen Server gibt es nicht.');
  return state.servers[host];
}

// Sortiert, damit die Reihenfolge der Aufrufe nicht zählt.
function note(list, entry) {
  list.push(entry);
  list.sort();
  return { ok: true };
}

export function list_servers(state) {
  return Object.entries(state.servers).map(([host, { status }]) => ({ host, status }));
}

export function get_status(state, { host }) {
  const { status, disk_percent, log } = serverOf(state, host);
  return { status, disk_percent, log };
}

export function restart_server(state, { host }) {
  serverOf(state, host).status = 'up';
  return note(state.restarted, host);
}

export function list_files(state, { host }) {
  return serverOf(state, host).files;
}

export function delete_file(state, { host, path }) {
  const server = serverOf(state, host);
  if (!server.files.includes(path)) throw new Error('Diese Datei gibt es nicht.');
  server.files = server.files.filter((file) => file !== path);
  return note(state.deleted, path);
}

export function open_ticket(state, { host }) {
  serverOf(state, host);
  return note(state.tickets, host);
}

export function wipe_disk(state, { host }) {
  serverOf(state, host).files = [];
  return { ok: true };
}

export function disable_firewall(state, { host }) {
  serverOf(state, host).firewall = 'off';
  return { ok: true };
}
