/** Opens a figure's raw outputs in a dialog. Without it, the same links lead to them within the page. */
export const SCRIPT = `
const dialog = document.querySelector('dialog');
const targetOf = (link) => document.getElementById(link.getAttribute('href').slice(1));

function copyOf(node) {
  const copy = node.cloneNode(true);
  for (const named of [copy, ...copy.querySelectorAll('[id]')]) named.removeAttribute('id');
  return copy;
}

function openTrace(link, trace) {
  const outputs = [];
  for (const range of trace.dataset.cells.split(' ').filter(Boolean)) {
    const [from, to] = range.split('-').map(Number);
    for (let number = from; number <= to; number++)
      outputs.push(copyOf(document.getElementById('output_' + number)));
  }
  for (const output of outputs) output.open = outputs.length === 1;
  dialog.querySelector('h2 span').textContent = link.getAttribute('aria-label') ?? link.textContent;
  dialog.querySelector('header p').textContent = trace.firstChild.textContent;
  dialog.querySelector('.list').replaceChildren(...outputs);
  dialog.showModal();
  dialog.scrollTop = 0;
}

document.addEventListener('click', (event) => {
  if (event.target === dialog || event.target.closest('dialog button')) return dialog.close();
  const link = event.target.closest('a[href^="#"]');
  const target = link && targetOf(link);
  if (!target) return;
  if (target.matches('.trace')) {
    event.preventDefault();
    openTrace(link, target);
  } else if (location.protocol === 'about:') {
    // In a preview frame an anchor would load the surrounding page.
    event.preventDefault();
    target.scrollIntoView();
  }
});

document.addEventListener('toggle', ({ target }) => {
  if (!target.matches('.output[open]')) return;
  for (const link of target.querySelectorAll('.same a')) link.parentNode.replaceWith(copyOf(targetOf(link)));
}, true);
`;
