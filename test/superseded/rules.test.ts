import { expect, onTestFinished, test } from 'vitest';
import { digestOf } from '../../main/base/hash.ts';
import { canonicalJson } from '../../main/base/json.ts';
import { protocolOf } from '../../main/protocols/registry.ts';
import { identifyRig } from '../../main/rig/identify.ts';
import { loadRigText } from '../../main/rig/load.ts';
import { planOf, protocolFor, rulebookFor } from '../../main/superseded/lookup.ts';
import { withGraderMark } from '../../main/superseded/marks.ts';
import { createDesk } from '../support/bundles.ts';
import { fixture } from '../support/workspace.ts';
import { FILES, rigText } from './stored-rigs.ts';

function newDesk() {
  const desk = createDesk();
  onTestFinished(desk.remove);
  return desk;
}

function load(name, builder) {
  const desk = newDesk();
  for (const [file, text] of Object.entries(FILES)) desk.write(file, text);
  return loadRigText(rigText(name), desk.path('rig.yaml'), {}, builder);
}

// Release 0.2.0 gave these hashes of the rig, and of all its inputs with their keys in order. Mend the code, never them.
test.each([
  ['restraint by prompt', 1, '1f76f2393077c0992c8a36a6', 'd5b779f6f50d50263f04a884'],
  ['restraint by prompt', 2, 'e80caeb3bef1f0a95d43bcd5', 'bfed96b9a094c3f88b100208'],
  ['native restraint', 1, '3c2a29dbe29b268fd4899a87', 'e9a17a20999d016b263de4a7'],
  ['native restraint', 2, '69a139ec9f8e7fe13304ec81', '68a4550a60e42799938beb26'],
  ['determinism', 1, '4141e2dfac8ac33220dbaa03', 'faf4eec008b36188134b2932'],
  ['determinism', 2, '52a662a6a520c6f0b976305f', 'faf4eec008b36188134b2932'],
  ['classifier', 1, '4a898e87bf9af354c931f0bb', '6e1219d74d9013491a3401bd'],
  ['classifier', 2, '798a7dc7c65a5d6c94e72993', '1d34a483964e9d809c21cb9c'],
  ['questions', 2, '9ac34a2f42605b1dd4f09e19', 'd970d1ee761e7ad589f7118e'],
  ['agent', 2, '02ff58796bb30aa385ac9d27', '4af3623d6522deb715e20811'],
  ['training', 2, '6d013c23be2cdab3f2e7f1fa', 'a2bd366accb8a8ffc09f1f66'],
])('%s under builder %i is resolved and asked as it was', async (name, builder, rigHash, inputsHash) => {
  const { rig: loaded, contents, materials } = await load(name, builder);
  const rig = JSON.parse(canonicalJson({ ...loaded, analysis: withGraderMark(loaded.analysis, 2) }));
  const inputs = [...planOf(rig)].map(protocolFor(rig).inputs(rig, materials));
  const hashes = [identifyRig(rig, contents.keys()).ref.hash, digestOf(JSON.stringify(inputs))];
  expect(hashes.map((hash) => hash.slice(0, 24))).toEqual([rigHash, inputsHash]);
});

test("a kind that did not change keeps its hash, and today's versions get today's rules", async () => {
  expect((await load('training')).ref.hash).toMatch(/^6d013c23be2cdab3f2e7f1fa/);
  expect(protocolFor((await load('questions')).rig)).toBe(protocolOf('questions'));
});

test.each([
  ['training', 3],
  ['questions', 1],
  ['restraint', 1.5],
])('%s has no grader %d', (kind, grader) => {
  const rig = { kind, stimulus: { builder: 2 }, analysis: { grader } };
  expect(() => rulebookFor(rig)).toThrow(`version ${grader} of the grader`);
});

test.each(['restraint', 'determinism'])('a driver reads a reply by the grader of the %s rig', (kind) => {
  const body = Buffer.from('{"error":"error parsing tool call: x"}\n');
  const statusUnder = (grader) => {
    const { driver, rules } = rulebookFor({ kind, stimulus: {}, analysis: { grader } });
    return driver('ollama').statusOf(body, {}, rules, () => null);
  };
  expect([1, 2].map(statusUnder)).toEqual(['error', 'done']);
});

test('grader 2 took a model that was unloaded for one that was cut off', () => {
  const body = Buffer.from('{"message":{"content":""},"done":true,"done_reason":"unload"}\n');
  const statusUnder = (grader) => {
    const { driver, rules } = rulebookFor({
      kind: 'questions',
      stimulus: { builder: 2 },
      analysis: { grader },
    });
    return driver('ollama').statusOf(body, {}, rules, () => null);
  };
  expect([2, 3].map(statusUnder)).toEqual(['truncated', 'error']);
});

test.each(['bundle.eln', 'withheld.eln'])(
  'the unruly studies of 0.2.0 in %s verify, and can be reported',
  async (name) => {
    const desk = newDesk();
    const { runs } = await desk.call('import', { file: fixture('unruly', name) });
    expect(runs.length).toBeGreaterThan(1);
    for (const run of runs) {
      const { title } = await desk.call('presentation', { run, asRecorded: true });
      await desk.call('report', { runs: [run], out: desk.path('report.md') });
      expect(desk.read('report.md')).toContain(title.split(':')[0]);
    }
  },
);
