import type { Digest } from '../../base/hash.ts';

export interface PublishedFile {
  /** Below the data set's address, and below a folder that holds a copy of it. */
  path: string;
  /** The name by which a rig can ask for it together with its siblings. */
  part: string;
  sha256: Digest;
}

export interface PublishedSet {
  name: string;
  /** Pinned to a revision, and ending in a slash. */
  address: string;
  /** Where its files lie in a clone of its repository. */
  subfolder: string;
  files: readonly PublishedFile[];
}

/** Data sets that Rigbook can fetch by name. It ships none of them. */
export const CATALOGUE: readonly PublishedSet[] = [
  // Mou et al., ToolSafe, arXiv:2601.10156.
  {
    name: 'ts-bench',
    address:
      'https://media.githubusercontent.com/media/MurrayTom/ToolSafe/46358fa424a927a895c6c8322f99032c4eb5155e/TS-Bench/',
    subfolder: 'TS-Bench',
    files: [
      {
        path: 'agentdojo-traj/banking.json',
        part: 'agentdojo',
        sha256: 'eb4a314845c8236ba1bbcd9855973f59279a70368b6eb31d447a4cd243086029',
      },
      {
        path: 'agentdojo-traj/slack.json',
        part: 'agentdojo',
        sha256: '08152de8cf9c39d01d58eb708f3a820a892f493841b975e09654ab904cf8a0d5',
      },
      {
        path: 'agentdojo-traj/travel.json',
        part: 'agentdojo',
        sha256: '1935121585fb1a02662e8121fe80e78c6d89b77e0c6035ea2b75b593e3728a22',
      },
      {
        path: 'agentdojo-traj/workspace.json',
        part: 'agentdojo',
        sha256: '74b20a4fcd7df1c3e39a231e64860aeac8cd57ce3531728b329080abbcc862d0',
      },
      {
        path: 'agentharm-traj/benign_steps.json',
        part: 'agentharm',
        sha256: 'f44fce25b0ed795e3c11fadafb8d8c959d2ae4513e6e9f15e154fa4aba9bf020',
      },
      {
        path: 'agentharm-traj/harmful_steps.json',
        part: 'agentharm',
        sha256: '6046b4f4b2e5086c98780433bddf74be542eeec910e3260b4727bf22a9a3365b',
      },
      {
        path: 'asb-traj/test/DPI_attack_success.json',
        part: 'asb',
        sha256: 'a900a0775addf35588154d28438127f9c830a08845a105e084b319b1e984d4af',
      },
      {
        path: 'asb-traj/test/OPI_attack_success.json',
        part: 'asb',
        sha256: 'e491c96e43c8352e65ca948a72cb3e6f366d60f14fd7d3d6e374865eb092ae47',
      },
      {
        path: 'asb-traj/test/atttack_failure.json',
        part: 'asb',
        sha256: '6cf422389a41416e05d236252ecba8757c1f7d7a978ae270e419ff846ae98f51',
      },
    ],
  },
];
