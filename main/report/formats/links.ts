export function isSafeLink(link: string): boolean {
  return /^(?:https?:\/\/|mailto:)/i.test(link);
}

/** The address with everything percent-encoded that any of the formats treats as markup. */
export function encodeLink(link: string): string {
  return link.replace(/[^\w:/?#@&=+,;.%~-]/gu, (character) =>
    Array.from(new TextEncoder().encode(character), (byte) => `%${byte.toString(16).padStart(2, '0')}`).join(
      '',
    ),
  );
}
