/** A sentence of the engine's, which puts commands between backticks. Nothing else in it is markup. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move
      <code key={index} className="rounded bg-hover px-1 py-px text-xs">
        {part}
      </code>
    ),
  );
}
