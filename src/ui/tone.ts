/** The colours that show a state. Colour is used for nothing else. */
export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

export const toneText: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent-ink",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

export const toneFill: Record<Tone, string> = {
  neutral: "border-line bg-sunken",
  accent: "border-accent/25 bg-accent/6",
  good: "border-good/25 bg-good/6",
  warn: "border-warn/25 bg-warn/6",
  bad: "border-bad/25 bg-bad/6",
};
