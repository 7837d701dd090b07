// The joiners U+200C and U+200D are left alone, since emoji and several scripts need them. So is a byte order mark
// at the start.
const DECEPTIVE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u200b\u2028\u2029\u2060-\u2064\u{e0000}-\u{e007f}]|(?<!^)\ufeff/gu;

/** Shows as escapes the characters that would reorder a line or hide in it, so that code reads as it will run. */
export function visible(text: string) {
  return text.replace(DECEPTIVE, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);
}
