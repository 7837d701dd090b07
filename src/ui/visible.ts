// The joiners U+200C and U+200D are left alone, since emoji and several scripts need them. So are a byte order mark
// at the start, and the carriage return of a line ending.
const DECEPTIVE =
  /[^\P{Cc}\t\n\r]|\r(?!\n)|[\p{Bidi_Control}\u200b\u2028\u2029\u2060-\u2064\u{e0000}-\u{e007f}]|(?<!^)\ufeff/gu;

/** Shows as escapes the characters that would reorder a line or hide in it, so that code reads as it will run. */
export function visible(text: string) {
  return text.replace(DECEPTIVE, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);
}

const LONGEST_TITLE = 500;

/** A ticket's title as it is shown. A tracker may set no limit to its length, and a long one is slow to lay out. */
export function shownTitle(title: string) {
  return visible(title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE).replace(/\p{Cs}$/u, "")}…` : title);
}
