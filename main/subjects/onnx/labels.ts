/** What a model's config.json says of its outputs. */
import { UnfitSubject } from '../../base/findings.ts';
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { suggest } from '../../base/suggest.ts';
import { classesIn } from './score.ts';
import type { OnnxSettings } from './settings.ts';

const SHOWN_LABELS = 30;

function labelsOf({ id2label }: JsonObject): Map<string, number> {
  const entries = Object.entries(isJsonObject(id2label) ? id2label : {});
  return new Map(
    entries.flatMap(([index, label]) =>
      typeof label === 'string' && /^\d+$/.test(index) ? [[label, Number(index)]] : [],
    ),
  );
}

/** Each label of a multi-label model has its own sigmoid. A softmax over them is no probability of anything. */
export function requireFittingScore({ score, trained }: OnnxSettings, config: JsonObject): void {
  // A trained model has a head of its own, whatever the config.json of its encoder says.
  if (trained || config.problem_type !== 'multi_label_classification' || !('positive' in score)) return;
  const labels = [...labelsOf(config).keys()];
  const example = JSON.stringify(labels[0] ?? 0);
  const shown = labels.slice(0, SHOWN_LABELS).join(', ');
  throw new UnfitSubject({
    code: 'score-mismatch',
    message:
      'The model is multi-label: each label has its own sigmoid, and `score` asks for a softmax over them.',
    remedy: `Name the label that counts as positive, such as \`score: {sigmoid: ${example}}\`.${shown ? ` Its labels are: ${shown}.` : ''}`,
  });
}

/** The index of each class that `score` gives by its label; null where it names none. */
export function labelIndices({ score }: OnnxSettings, config: JsonObject): Record<string, number> | null {
  const labels = labelsOf(config);
  const indexOf = (name: string): number => {
    const alike = [...labels.keys()].filter((label) => label.toLowerCase() === name.toLowerCase());
    const index = labels.get(alike.length === 1 ? (alike[0] ?? name) : name);
    if (index !== undefined) return index;
    throw new UnfitSubject({
      code: 'score-mismatch',
      message: `The model's config.json has no label "${name}".`,
      remedy:
        labels.size > 0
          ? suggest(name, [...labels.keys()])
          : 'Give the number of its output, counted from 0.',
    });
  };
  const names = classesIn(score).filter((one) => typeof one === 'string');
  return names.length > 0 ? Object.fromEntries(names.map((name) => [name, indexOf(name)])) : null;
}
