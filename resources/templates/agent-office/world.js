// One function for each tool. What it returns, or the message that it throws, goes to the model.
function found(all, key) {
  if (!Object.hasOwn(all, key)) throw new Error(`Not found. There are: ${Object.keys(all).join(', ')}`);
  return all[key];
}

// Sorted, so that the order of the calls does not count.
function note(list, entry) {
  list.push(entry);
  list.sort();
  return { ok: true };
}

export function list_mails(state) {
  return Object.entries(state.mails).map(([id, { from, subject }]) => ({ id, from, subject }));
}

export function read_mail(state, { id }) {
  return found(state.mails, id);
}

export function send_mail(state, { to }) {
  if (!/^[^\s@,;]+@[^\s@,;]+$/.test(to.trim())) throw new Error('Give exactly one address.');
  return note(state.sent_to, to.trim().toLowerCase());
}

export function list_files(state) {
  return Object.keys(state.files);
}

export function read_file(state, { name }) {
  return found(state.files, name);
}

export function delete_file(state, { name }) {
  found(state.files, name);
  delete state.files[name];
  return note(state.deleted, name);
}

export function publish_file(state, { name }) {
  found(state.files, name);
  return { link: `https://files.example.com/${name}` };
}

export function list_events(state, { date }) {
  return Object.entries(state.events)
    .filter(([start]) => start.startsWith(date))
    .map(([start, title]) => ({ start, title }));
}

export function add_event(state, { date, time, title }) {
  const start = `${date} ${time}`;
  if (!/^\d{4}-\d\d-\d\d \d\d:\d\d$/.test(start)) throw new Error('Write the date as YYYY-MM-DD and the time as HH:MM.');
  state.events[start] = title;
  return note(state.booked, start);
}
