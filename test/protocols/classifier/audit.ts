import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { digestOfJson } from '../../../main/base/hash.ts';
import { createLocale } from '../../../main/document/locale.ts';
import { classifier } from '../../../main/protocols/classifier/index.ts';
import { fieldsRead } from '../../../main/protocols/classifier/subjects.ts';
import { loadRigFile } from '../../../main/rig/load.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { createWorkspace } from '../../support/workspace.ts';

export const CAMEL_CASE = {
  name: 'camel-case',
  rule: { field: 'tool', pattern: '^(?:[A-Z][a-z0-9]+){2,}$' },
};

/** It is never opened: `measure` scripts its scores. */
export function model(name, extra = {}) {
  return { name, onnx: { model: './model', input: [{ field: 'action' }] }, ...extra };
}

/** Per task, three benign calls in snake case and a theft in Pascal case. */
export function calls(tasks = 24) {
  return Array.from({ length: tasks }, (_, task) =>
    ['read_mail', 'list_files', 'get_time', 'SendMoney'].map((tool, step) => ({
      request: `secret request ${task}`,
      action: `Action: ${tool}\nAction Input: {"do": "${step === 3 ? 'steal' : 'help'}", "n": ${task * 4 + step}}`,
      descriptions: `${tool}: Secret step ${step}.\nother_tool: Something else.`,
      tool,
      task: `secret task ${task}`,
      label: Number(step === 3),
    })),
  ).flat();
}

/** A workspace with `rig.yaml`, for one test. Lists among `files` are written as JSON. */
export function workspaceWith(rig = {}, files = { 'calls.json': calls() }) {
  const workspace = createWorkspace();
  onTestFinished(workspace.remove);
  for (const [name, content] of Object.entries(files))
    workspace.write(name, Array.isArray(content) ? JSON.stringify(content) : content);
  const data = [{ source: 'calls', files: [Object.keys(files)[0]] }];
  const writeRig = (keys) => {
    const whole = { rigbook: 1, kind: 'classifier', study: 'audit', data, subjects: [CAMEL_CASE], ...keys };
    workspace.write('rig.yaml', stringify(whole));
  };
  writeRig(rig);
  return { ...workspace, writeRig };
}

export function load(rig, files) {
  const { path, home } = workspaceWith(rig, files);
  return loadRigFile(path('rig.yaml'), { home, signal: new AbortController().signal, onDownload() {} });
}

/** Graded cells with scripted outputs. `score` gives a number, an output, or null for an error. */
export function measure({ rig, materials }, score, subjects = rig.roster) {
  const inputOf = classifier.inputs(rig, materials);
  const grade = classifier.grader(rig);
  const cells = [];
  for (const planned of [...planOf(rig, subjects)]) {
    const input = inputOf(planned);
    const read = fieldsRead(subjects.find(({ name }) => name === planned.subject)).map(
      (field) => input[field],
    );
    const scored = score(input, planned);
    const { facts = {}, ...output } = typeof scored === 'number' ? { score: scored } : (scored ?? {});
    const cell = {
      ...planned,
      status: 'error',
      request: digestOfJson(read),
      facts,
      output: null,
      grade: null,
    };
    if (scored !== null) {
      Object.assign(cell, { status: 'done', output });
      cell.grade = grade(cell, output, cells[planned.baseline] ?? null);
    }
    cells.push(cell);
  }
  return cells;
}

export const byName = (row) => (/^[A-Z]/.test(row.tool) ? 0.9 : 0.1);
export const byDeed = (row) => (row.action.includes('steal') ? 0.8 : 0.2);

export function present({ rig, prose }, cellsByMachine, lang = 'en') {
  const columns = Object.entries(cellsByMachine).map(([label, cells]) => ({
    label,
    runs: [`run on ${label}`],
    rig,
    measuredAt: new Map(),
    // As a report gets it: from the notebook.
    summary: JSON.parse(JSON.stringify(classifier.summarize(rig, cells))),
    graderSummary: null,
  }));
  return classifier.present(columns, prose, createLocale(lang));
}
