import type { Shapes } from '../../base/rig.ts';
import type { ChatSource } from '../../protocols/chat/protocol.ts';
import type { Protocol } from '../../protocols/protocol.ts';

/** Builder 1 kept the path in the name of a served model. */
export function withServedPaths<T extends Shapes, Source extends ChatSource>(
  newer: Protocol<T, Source>,
): Partial<Protocol<T, Source>> {
  return {
    async resolve(source, files) {
      const resolved = await newer.resolve(source, files);
      const roster = resolved.roster.map((subject, index) => {
        const model = source.models[index];
        if (typeof model !== 'object' || !model.openai) return subject;
        const settings = { ...(subject.settings as object), model: model.openai.model ?? model.name };
        return { ...subject, settings };
      });
      return { ...resolved, roster };
    },
  };
}
