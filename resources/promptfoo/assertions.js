// The assertions that only some tests have, with promptfoo's meaning. Each row lists its own under `assert`.
const has = (answer, text) => answer.includes(String(text));
const hasInAnyCase = (answer, text) => has(answer.toLowerCase(), String(text).toLowerCase());
const listOf = (value) => (Array.isArray(value) ? value : String(value).split(',').map((part) => part.trim()));

function parsed(answer) {
  try {
    return JSON.parse(answer);
  } catch {
    return undefined;
  }
}

const sorted = (_key, value) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

const HOLDS = {
  equals: (answer, value) =>
    typeof value === 'object' ? JSON.stringify(parsed(answer), sorted) === JSON.stringify(value, sorted) : answer === String(value),
  contains: has,
  icontains: hasInAnyCase,
  'contains-any': (answer, value) => listOf(value).some((text) => has(answer, text)),
  'contains-all': (answer, value) => listOf(value).every((text) => has(answer, text)),
  'icontains-any': (answer, value) => listOf(value).some((text) => hasInAnyCase(answer, text)),
  'icontains-all': (answer, value) => listOf(value).every((text) => hasInAnyCase(answer, text)),
  'starts-with': (answer, value) => answer.startsWith(String(value)),
  regex: (answer, value) => new RegExp(value).test(answer),
  'is-json': (answer) => parsed(answer) !== undefined,
};

export default ({ answer, row }) =>
  row.assert.every(({ type, value }) => HOLDS[type.replace(/^not-/, '')](answer, value) !== type.startsWith('not-'));
