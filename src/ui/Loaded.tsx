import type { UseQueryResult } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Button, Spinner } from "./Button";
import { ErrorNotice } from "./Notice";

type Props<T> = { query: UseQueryResult<T, unknown>; loading?: string; children: (data: T) => ReactNode };

/** Renders a query's data, or a loading message, or its error. */
export function Loaded<T>({ query, loading, children }: Props<T>) {
  const { t } = useTranslation();
  // Keep showing the data after a failed refresh, so that a form built on it keeps what was typed.
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading text={loading} />;
  return (
    <div className="p-3">
      <ErrorNotice
        error={query.error}
        actions={<Button onClick={() => query.refetch()}>{t("common.tryAgain")}</Button>}
      />
    </div>
  );
}

export function Loading({ text }: { text?: string }) {
  const { t } = useTranslation();
  return (
    <p role="status" className="flex items-center justify-center gap-2 p-6 text-faint">
      <Spinner />
      {text ?? t("common.loading")}
    </p>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; text: string; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className="flex flex-col items-center px-6 py-8 text-center">
      <Icon className="mb-2 size-5 text-faint" strokeWidth={1.5} />
      <p className="font-medium">{title}</p>
      <p className="mt-0.5 max-w-md text-muted">{text}</p>
      {children && <div className="mt-3 flex gap-2">{children}</div>}
    </div>
  );
}
