// The diff viewer in the window's own colours. They are variables, so one set serves light and dark.
import type { ReactDiffViewerProps } from "react-diff-viewer-continued";

const tint = (name: string, percent: number) => `color-mix(in srgb, var(--${name}) ${percent}%, transparent)`;
const ink = "var(--ink)";
const faint = "var(--faint)";
const mono = '"JetBrains Mono Variable", ui-monospace, monospace';

export const diffStyles: ReactDiffViewerProps["styles"] = {
  variables: {
    light: {
      diffViewerBackground: "var(--surface)",
      diffViewerColor: ink,
      addedColor: ink,
      removedColor: ink,
      addedBackground: tint("added", 11),
      removedBackground: tint("removed", 10),
      changedBackground: "transparent",
      wordAddedBackground: tint("added", 26),
      wordRemovedBackground: tint("removed", 24),
      addedGutterBackground: tint("added", 19),
      removedGutterBackground: tint("removed", 17),
      gutterBackground: "transparent",
      gutterBackgroundDark: "transparent",
      gutterColor: faint,
      addedGutterColor: "var(--muted)",
      removedGutterColor: "var(--muted)",
      codeFoldBackground: tint("ink", 3),
      codeFoldGutterBackground: "transparent",
      codeFoldContentColor: faint,
      emptyLineBackground: "transparent",
    },
  },
  diffContainer: {
    minWidth: 0,
    fontVariantLigatures: "none",
    tabSize: 4,
    pre: { lineHeight: "20px" },
    // The viewer gives the column of our comment buttons the width of a line number.
    "&[class*=split-view] col:nth-of-type(4n + 2), &:not([class*=split-view]) col:nth-of-type(3)": { width: 0 },
    ".add-comment": { opacity: 0 },
    ".add-comment:focus-visible, td:is(:hover, :has(+ :hover), :has(+ * + :hover)) > .add-comment, td:hover + td > .add-comment":
      { opacity: 1 },
  },
  contentText: { fontFamily: mono, lineHeight: "20px", lineBreak: "auto", overflowWrap: "anywhere", paddingRight: 8 },
  // Syntax colours are too pale on the stronger tint of a changed word.
  wordAdded: { color: `${ink} !important` },
  wordRemoved: { color: `${ink} !important` },
  codeFoldGutter: { width: 0, minWidth: 0 },
  gutter: { "&:hover": { cursor: "default" }, pre: { opacity: 1, textAlign: "right" } },
  codeFold: {
    fontWeight: 400,
    color: faint,
    height: 24,
    "& td": { verticalAlign: "middle !important" },
    svg: { margin: "auto" },
  },
  codeFoldExpandButton: { background: "none", whiteSpace: "nowrap" },
};

const tokens = {
  ink: ["default", "variable"],
  muted: ["comment", "prolog", "doctype", "cdata", "punctuation", "operator"],
  "code-keyword": ["keyword", "atrule", "important", "tag"],
  "code-string": ["string", "char", "regex", "url", "attr-value", "inserted"],
  "code-literal": ["boolean", "number", "constant", "symbol", "entity", "deleted"],
  "code-name": ["function", "class-name", "builtin", "property", "selector", "attr-name"],
};

export const syntaxColors = {
  default: ink,
  ...Object.fromEntries(
    Object.entries(tokens).flatMap(([name, kinds]) => kinds.map((kind) => [kind, `var(--${name})`])),
  ),
};
