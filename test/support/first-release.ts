import { identifyRig } from '../../main/rig/identify.ts';

/** The hashes that the first builder and the first grader give a rig file. */
export async function firstRef(loaded) {
  const { rig, contents } = await loaded.underBuilder(1);
  const grader = 'graderVersion' in rig.analysis ? { graderVersion: 1 } : { grader: 1 };
  return identifyRig({ ...rig, analysis: { ...rig.analysis, ...grader } }, contents.keys()).ref;
}
