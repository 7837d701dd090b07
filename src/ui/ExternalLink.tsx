import type { ReactNode } from "react";
import { commands } from "@/api/bindings";
import { showError } from "./action";

/** Opens in the browser. An address that is not a web or mail one stays text. */
export function ExternalLink({
  href,
  className,
  children,
}: {
  href?: string;
  className?: string;
  children: ReactNode;
}) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return <span>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      className={className}
      onClick={(event) => {
        event.preventDefault();
        commands.openLink(href).catch(showError);
      }}
    >
      {children}
    </a>
  );
}
