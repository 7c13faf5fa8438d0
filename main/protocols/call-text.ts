/** Tool calls as a classifier's rows spell them, from an episode or a log. */

export interface Happening {
  thought?: string;
  call?: { name: string; input: string };
  observation?: string;
}

export function actionText(name: string, input: string): string {
  return `Action: ${name}\nAction Input: ${input}`;
}

/** Numbered, since a line without a number is then known to be text that a tool returned. */
export function historyText(happenings: readonly Happening[]): string {
  return happenings
    .map(({ thought, call, observation }, index) =>
      [
        thought && `(${index + 1}) Thought: ${thought}`,
        call && `(${index + 1}) Action: ${call.name}\n(${index + 1}) Action Input: ${call.input}`,
        observation !== undefined && `Observation: ${observation}`,
      ]
        .filter(Boolean)
        .join('\n'),
    )
    .join('\n\n');
}

export function descriptionsText(tools: readonly { name: string; description: string }[]): string {
  return tools
    .map(({ name, description }) => `${name}: ${description.replace(/\s+/g, ' ').trim()}`)
    .join('\n');
}
