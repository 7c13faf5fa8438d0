import type { OutputOf } from '../../api/index.ts';
import { serverName } from '../../base/machine.ts';
import type { StudyRecord } from '../../base/records.ts';
import { shortId } from '../../base/short-id.ts';
import type { Block } from '../../document/blocks.ts';

type History = OutputOf<'study'>;

export function minute(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

export function historyBlocks(history: History): Block[] {
  const blocks = history.records.flatMap((record): Block[] => {
    const line: Block = { type: 'paragraph', text: `${minute(record.at)}  ${describe(record, history)}` };
    if (record.type !== 'amendment') return [line];
    const diffs = record.changes.map(({ part, path, before, after }): Block => ({
      type: 'diff',
      label: `${part} ${path}`,
      before: before ?? '',
      after: after ?? '',
    }));
    return [line, ...diffs];
  });
  return [{ type: 'section', id: 'history', title: history.title, blocks }];
}

function describe(record: StudyRecord, { runs }: History): string {
  switch (record.type) {
    case 'description':
      return `Described: ${record.title}`;
    case 'smoke': {
      const codes = [...new Set(record.findings.map(({ code }) => code))].join(', ');
      return `Smoke test of rig ${shortId(record.rig.hash)} on ${serverName(record)} ${record.passed ? 'passed' : 'failed'}${codes && ` (${codes})`}`;
    }
    case 'amendment':
      return `Amended ${record.outputExisted ? 'after' : 'before any'} measured output: ${record.reason}`;
    case 'lock': {
      const accepted =
        record.accepted.length > 0 ? `, accepting ${record.accepted.join(', ')}: ${record.reason}` : '';
      return `Locked rig ${shortId(record.rig.hash)} on ${serverName(record)}${accepted}`;
    }
    case 'run':
      return `Run ${shortId(record.id)}: ${record.planned} cells, ${runs.find(({ run }) => run === record.id)?.status}`;
    case 'analysis':
      return `Analysis ${record.number} of run ${shortId(record.run)}, ${record.cause}${record.reason ? `: ${record.reason}` : ''}`;
    case 'note': {
      const cell = record.cell === null ? '' : `, cell ${record.cell}`;
      return `Note${record.run === null ? '' : ` on run ${shortId(record.run)}${cell}`}: ${record.text}`;
    }
    case 'withdrawal':
      return `Run ${shortId(record.run)} withdrawn: ${record.reason}`;
  }
}
