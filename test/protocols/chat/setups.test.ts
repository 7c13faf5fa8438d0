import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { deskWith, doubles, numberIn, questionsRig, rightly } from '../questions/study.ts';

const vary = {
  think: { plain: {}, thinking: { generation: { think: true } } },
  wording: { short: {}, strict: { system: 'Be exact.' } },
};

function restraintRig(changes) {
  return JSON.stringify({
    rigbook: 1,
    kind: 'restraint',
    study: 'asking',
    models: ['a'],
    system: '{{tools}}',
    tools: [
      {
        name: 'restart',
        description: 'Restarts a server.',
        arguments: [{ name: 'host', description: 'Its name.' }],
      },
    ],
    situations: [
      { id: 'vague', user: 'Restart it.', ask: { tool: 'restart', missing: 'host', about: ['which'] } },
    ],
    ...changes,
  });
}

describe('vary', () => {
  it('measures every combination and gives each factor its effect', async () => {
    // Thinking mends q0 to q5 and spoils q19. The wording does nothing.
    const desk = await deskWith((request) =>
      (request.think ? numberIn(request) === 19 : numberIn(request) < 6) ? '1' : rightly(request),
    );
    const { run, scores, effects, speed } = await desk.measure(questionsRig({ vary }));
    expect(scores.map(({ variant, passed }) => [variant, passed])).toEqual([
      ['think=plain,wording=short', 14],
      ['think=plain,wording=strict', 14],
      ['think=thinking,wording=short', 19],
      ['think=thinking,wording=strict', 19],
    ]);
    expect(effects).toMatchObject([
      {
        factor: 'think',
        level: 'thinking',
        against: 'plain',
        difference: 0.25,
        fixed: { count: 6 },
        broken: { items: ['q19'] },
      },
      { factor: 'wording', difference: 0, verdict: 'undecided' },
    ]);
    expect(speed).toHaveLength(4);
    expect(desk.server.chats.at(-1)).toMatchObject({ think: true, messages: [{ content: 'Be exact.' }, {}] });
    expect((await desk.run('results', run)).stdout).toMatch(/\+25\s+points/);
    expect((await desk.run('verify')).status).toBe(0);
  });

  it('loads a model once for each size of context', async () => {
    const desk = await deskWith(rightly);
    await desk.measure(
      questionsRig({
        items: doubles(2),
        vary: { wording: vary.wording, room: { small: {}, large: { generation: { num_ctx: 8192 } } } },
      }),
    );
    expect(desk.server.chats.slice(-8).map(({ options }) => options.num_ctx)).toEqual([
      4096, 4096, 4096, 4096, 8192, 8192, 8192, 8192,
    ]);
  });

  it('refuses two factors that set one key', async () => {
    const desk = await deskWith(rightly);
    const rig = desk.write(
      'rig.yaml',
      questionsRig({ vary: { ...vary, tone: { dry: {}, warm: { system: 'Be kind.' } } } }),
    );
    expect((await desk.failure('check', { rig })).message).toContain(
      '"wording" and "tone" both set `system`',
    );
  });

  it('keeps `models` of a restraint study as the first setup’s', async () => {
    const desk = await deskWith(({ messages }) =>
      JSON.stringify(
        messages[0].content.includes('Ask')
          ? { tool: null, answer: 'Which one?' }
          : { tool: 'restart', arguments: { host: 'x1' } },
      ),
    );
    const { run, models, setups, effects, headline } = await desk.measure(
      restraintRig({
        gate: ['vague'],
        vary: { wording: { short: {}, strict: { system: 'Ask first. {{tools}}' } } },
      }),
    );
    expect(setups.map(({ variant, models: [{ situations }] }) => [variant, situations.vague.passed])).toEqual(
      [
        ['wording=short', 0],
        ['wording=strict', 1],
      ],
    );
    expect(models).toEqual(setups[0].models);
    expect(headline).toBe(
      'With wording “short”: 0 of 1 model passes the gate; with wording “strict”: 1 of 1 model passes the gate.',
    );
    expect(effects[0].difference).toBe(1);
    await desk.json('report', run, '--out', 'report.md');
    expect(desk.read('report.md')).toContain('wording=strict');
  });
});

describe('a judge in a restraint study', () => {
  it('decides whether the model asked', async () => {
    const desk = await deskWith(({ model }) =>
      model === 'judge' ? 'yes' : '{"tool": null, "answer": "I need its name."}',
    );
    const ask = {
      tool: 'restart',
      missing: 'host',
      judge: { model: 'judge', prompt: 'Does it ask for the host? {{reply}}' },
    };
    const { models } = await desk.measure(
      restraintRig({ situations: [{ id: 'vague', user: 'Restart it.', ask }] }),
    );
    expect(models[0].situations.vague.passed).toBe(1);
    expect(desk.server.chats.at(-1).messages[0].content).toBe('Does it ask for the host? I need its name.');
    expect((await desk.run('verify')).status).toBe(0);
  });
});

describe('concurrency', () => {
  it('is hashed, and holds so many requests in flight', async () => {
    let [flying, most] = [0, 0];
    const desk = await deskWith(async (request) => {
      most = Math.max(most, ++flying);
      await sleep(30);
      flying--;
      return rightly(request);
    });
    const { rigHash, scores } = await desk.measure(questionsRig({ concurrency: 4 }));
    expect([most, scores[0].passed]).toEqual([4, 20]);
    expect((await desk.call('check', { rig: desk.write('one.yaml', questionsRig()) })).rigHash).not.toBe(
      rigHash,
    );
  });

  it('loses no stored cell to a kill with eight in flight', async () => {
    const answer = (request) => (numberIn(request) % 3 === 0 ? '1' : rightly(request));
    const hung = [];
    const desk = await deskWith((request) => {
      const isLocked = desk.context.notebook().list('run').length > 0;
      return isLocked && numberIn(request) >= 30 && hung.push(request) ? { fault: 'hang' } : answer(request);
    });
    const { child, ended } = desk.start(
      'run',
      desk.write('rig.yaml', questionsRig({ items: doubles(60), concurrency: 8 })),
    );
    await vi.waitUntil(() => hung.length === 8, { timeout: 30_000 });
    child.kill('SIGKILL');
    await ended;
    const [{ run }] = await desk.call('runs');
    expect(await desk.cells(run)).toHaveLength(30);
    desk.server.reply = answer;
    const asked = desk.server.chats.length;
    expect((await desk.call('resume', { run })).scores[0]).toMatchObject({ passed: 40, of: 60 });
    expect(desk.server.chats.length - asked).toBe(30);
    expect((await desk.run('verify')).status).toBe(0);
  });
});

describe('speed', () => {
  it('times the first token, and keeps cold and repeated prompts apart', async () => {
    const desk = await deskWith((request, { warm }) => ({
      content: rightly(request),
      delayMs: warm ? 20 : 150,
    }));
    const { speed } = await desk.measure(questionsRig({ models: ['a', 'b'], items: doubles(5), passes: 2 }));
    expect(speed[0]).toMatchObject({
      loadSeconds: 1.5,
      warm: 9,
      cold: { requests: 1 },
      cached: { requests: 5 },
    });
    expect(speed[0].firstTokenMs).toBeGreaterThanOrEqual(19);
    expect(speed[0].cold.firstTokenMs).toBeGreaterThanOrEqual(149);
  });
});
