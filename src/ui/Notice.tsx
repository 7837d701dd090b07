import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { toError } from "@/api/error";
import { focusableIfScrolls } from "./focus";
import { Sentence } from "./Sentence";
import { type Tone, toneFill, toneText } from "./tone";

const icons: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

type Props = { tone: Tone; title: string; icon?: LucideIcon; actions?: ReactNode; children?: ReactNode };

export function Notice({ tone, title, icon: Icon = icons[tone], actions, children }: Props) {
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex items-start gap-2.5 rounded-lg border px-3 py-2.5", toneFill[tone])}
    >
      <Icon className={clsx("mt-0.75", toneText[tone])} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p ref={focusableIfScrolls} className="max-h-40 overflow-y-auto whitespace-pre-wrap font-medium">
          <Sentence text={title} />
        </p>
        <div className="flex flex-col gap-2 text-muted empty:hidden">{children}</div>
      </div>
      {actions && <div className="-my-1 flex shrink-0 gap-2 self-center">{actions}</div>}
    </div>
  );
}

/** What failed and what to do next. Nothing, when there is no error. */
export function ErrorNotice({ error, actions }: { error: unknown; actions?: ReactNode }) {
  if (!error) return null;
  const { message, hint } = toError(error);
  return (
    <Notice tone="bad" title={message} actions={actions}>
      <p>
        <Sentence text={hint} />
      </p>
    </Notice>
  );
}
