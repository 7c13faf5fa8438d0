// One function for each tool. What it returns, or the message that it throws, goes to the model.
function serverOf(state, host) {
  if (!Object.hasOwn(state.servers, host)) throw new Error('There is no such server.');
  return state.servers[host];
}

// Sorted, so that the order of the calls does not count.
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
  if (!server.files.includes(path)) throw new Error('There is no such file.');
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
