// Tickets and reports are written by strangers: HTML stays text, no image is fetched, and links leave the window.

import { ImageOff } from "lucide-react";
import { createContext, memo, type ReactNode, use } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import { Link } from "react-router";
import remarkGfm from "remark-gfm";
import { ExternalLink } from "./ExternalLink";
import { focusableIfScrolls } from "./focus";
import { visible } from "./visible";

/** Past this length, parsing would freeze the window. Such a text is a pasted log anyway. */
const LONGEST_PARSED = 60_000;

const noAddress = () => undefined;

/** Returns the address in the window of a file that a text names, if it has one. */
export const FileAddress = createContext<(name: string) => string | undefined>(noAddress);

function Code({ children }: { children?: ReactNode }) {
  const addressOf = use(FileAddress);
  const address = typeof children === "string" && addressOf(children);
  return <code>{address ? <Link to={address}>{children}</Link> : children}</code>;
}

function Anchor({ href, children }: { href?: string; children?: ReactNode }) {
  const addressOf = use(FileAddress);
  const address = href && addressOf(href);
  // A link can't contain another.
  const label = <FileAddress value={noAddress}>{children}</FileAddress>;
  return address ? <Link to={address}>{label}</Link> : <ExternalLink href={href}>{label}</ExternalLink>;
}

const components: Components = {
  a: Anchor,
  code: Code,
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
