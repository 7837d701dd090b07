// Tickets and reports are written by strangers: HTML stays text, no image is fetched, and links leave the window.

import { ImageOff } from "lucide-react";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ExternalLink } from "./ExternalLink";
import { focusableIfScrolls } from "./focus";
import { visible } from "./visible";

/** Past this length, parsing would freeze the window. Such a text is a pasted log anyway. */
const LONGEST_PARSED = 60_000;

const components: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: ({ alt, src }) => (
    <span className="text-faint" title={src}>
      <ImageOff className="mr-1 inline align-text-bottom" />
      {alt || src}
    </span>
  ),
};

export const Markdown = memo(({ text }: { text: string }) => {
  if (text.length > LONGEST_PARSED) {
    const unfenced = text.replace(/^`{3,}\w*$/gm, "");
    return (
      <pre
        ref={focusableIfScrolls}
        className="max-h-96 overflow-y-auto whitespace-pre-wrap rounded-md border bg-sunken px-3 text-xs wrap-anywhere"
      >
        {visible(unfenced)}
      </pre>
    );
  }
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {visible(text)}
      </ReactMarkdown>
    </div>
  );
});
