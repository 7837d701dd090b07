import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

type Heading = { title: string; description?: ReactNode; actions?: ReactNode; children: ReactNode };

export function Page({ title, description, actions, narrow, children }: Heading & { narrow?: boolean }) {
  return (
    <div className={clsx("mx-auto flex flex-col gap-6 px-6 py-6", narrow ? "max-w-200" : "max-w-280")}>
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <h1 className="truncate font-semibold text-lg">{title}</h1>
          {description && <div className="mt-0.5 text-muted">{description}</div>}
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** A page that fills the window, for a list that scrolls by itself. */
export function ListPage({ title, description, actions, children }: Heading) {
  return (
    <div className="flex h-full min-h-120 flex-col">
      <div className="flex items-center gap-3 px-6 pt-4 pb-1">
        <h1 className="whitespace-nowrap font-semibold text-lg">{title}</h1>
        <div className="min-w-0 flex-1 truncate pt-0.5 text-muted">{description}</div>
        {actions}
      </div>
      {children}
    </div>
  );
}

export function Section({ title, description, actions, children }: Heading) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex min-w-0 flex-col gap-2">
      <div className="flex min-h-7 items-center gap-2">
        <div className="min-w-0 flex-1">
          <h2 id={id} className="font-semibold">
            {title}
          </h2>
          {description && <p className="text-faint text-xs">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A part of a page that is read from top to bottom. */
export function Chapter({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="mt-3 min-w-0">
      <h2 className="mb-2 border-b pb-1.5 font-semibold text-base">{title}</h2>
      {children}
    </section>
  );
}

export function Card({ className, ...rest }: ComponentProps<"div">) {
  return <div className={clsx("min-w-0 overflow-clip rounded-lg border", className)} {...rest} />;
}

/** A card of form fields. */
export function Fields({ className, ...rest }: ComponentProps<"div">) {
  return <Card className={clsx("grid gap-3.5 p-4", className)} {...rest} />;
}
