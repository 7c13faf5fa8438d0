export const NODE_PACKAGE: string;

/** Null where it is not installed. */
export function pinnedNode(): string | null;
