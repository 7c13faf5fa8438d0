import { isUtf8 } from 'node:buffer';
import { badInput, type RigbookError } from '../../base/errors.ts';

const SAVE_AS_UTF8 = 'Save the file as UTF-8 text.';
const PIECE_BYTES = 1 << 16;

/** Windows-1252 is Latin-1 but for 0x80 to 0x9f, which some versions of Node's TextDecoder overlook. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** UTF-8, byte by byte, where no word in 1252 looks so. A lone pair proves nothing: ß“ is one. */
const UTF8_TRACES = [
  /[\xc2\xc3][\x80-\xbf]|[a-z][\xc4\xc5][\x80-\xbf]/, // Accented Latin letters
  /(?:[\xce-\xdb][\x80-\xbf]){2}/, // Greek, Cyrillic, Hebrew, Arabic
  /[\xe0-\xef][\x80-\xbf]{2}[\xe0-\xef]/, // Asian scripts
  /\xe2[\x80-\x9f][\x80-\xbf]|\xf0\x9f/, // Marks, symbols and emoji
] as const;

/** A text file's content without its BOM: UTF-8, UTF-16 in either byte order, else Windows-1252. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const encoding = utf16Encoding(buffer);
  const text = encoding ? decodeUtf16(buffer, encoding, file) : decodeEightBit(buffer, file);
  return text.replace(/^\uFEFF+/, '');
}

/** The same in pieces, where it is UTF-8: as one string, a large file takes up to twice its size again. */
export function* decodeInPieces(buffer: Buffer, file: string, pieceBytes = PIECE_BYTES): Generator<string> {
  if (utf16Encoding(buffer) || !isUtf8(buffer)) {
    yield decodeText(buffer, file);
    return;
  }
  for (let start = 0; start < buffer.length;) {
    let end = start + pieceBytes;
    while (isContinuation(buffer[end])) end++;
    const piece = buffer.subarray(start, end);
    yield start === 0 ? decodeText(piece, file) : piece.toString();
    start = end;
  }
}

function isContinuation(byte = 0): boolean {
  return byte >> 6 === 0b10;
}

function utf16Encoding(buffer: Buffer): string | null {
  if (buffer[0] === 0xff && buffer[1] === 0xfe) return 'utf-16le';
  if (buffer[0] === 0xfe && buffer[1] === 0xff) return 'utf-16be';
  // Without a BOM, every other byte of a Latin header is zero.
  const start = buffer.toString('latin1', 0, 8);
  if (/^(?:[^\0]\0){4}/.test(start)) return 'utf-16le';
  return /^(?:\0[^\0]){4}/.test(start) ? 'utf-16be' : null;
}

function decodeUtf16(buffer: Buffer, encoding: string, file: string): string {
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(buffer);
  } catch {
    throw badInput('The file begins as UTF-16 but is damaged or cut off.', SAVE_AS_UTF8, { file });
  }
  if (text.startsWith('\0')) throw badInput('The file is in UTF-32.', SAVE_AS_UTF8, { file });
  return text;
}

function decodeEightBit(buffer: Buffer, file: string): string {
  const utf8 = isUtf8(buffer);
  // A stray NUL can stand in a tool's output, but not in a file's first line.
  const start = buffer.toString('latin1', 0, 64);
  if (/^[^\n]*\0/.test(start) || (!utf8 && buffer.includes(0))) {
    throw badInput('The file is not text.', `Unpack it if it is compressed. ${SAVE_AS_UTF8}`, { file });
  }
  if (utf8) return buffer.toString();
  const latin1 = buffer.toString('latin1');
  if (latin1.startsWith('\xef\xbb\xbf') || UTF8_TRACES.some((trace) => trace.test(latin1)))
    throw mixedEncodings(latin1, file);
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** Reading such a file as Windows-1252 would garble every accent in its sound lines. */
function mixedEncodings(latin1: string, file: string): RigbookError {
  const line = latin1.split('\n').findIndex((text) => !isUtf8(Buffer.from(text, 'latin1'))) + 1;
  return badInput('The file is UTF-8, but this line is not.', `Mend the line. ${SAVE_AS_UTF8}`, {
    file,
    line,
  });
}
