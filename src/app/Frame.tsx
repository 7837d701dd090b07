import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Outlet, useLocation, useNavigate } from "react-router";
import { Toaster } from "sonner";
import { events } from "@/api/bindings";
import { useEvent } from "@/api/events";
import { queries } from "@/api/queries";
import { useLastLook } from "@/features/digest/away";
import { SandboxBanner } from "@/features/doctor/SandboxBanner";
import { NotificationCentre } from "@/features/notifications/NotificationCentre";
import { PauseBanner, QueueMenu } from "@/features/queue/QueueMenu";
import { useSnoozeEnds } from "@/features/tickets/inbox";
import { Later } from "@/ui/Later";
import { Loading } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Breadcrumbs } from "./Breadcrumbs";
import { Navigation } from "./Navigation";
import { Sidebar } from "./Sidebar";

export function Frame() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const launch = useQuery(queries.launch());
  const language = useQuery(queries.language());
  useEvent(events.openRequested, (subject) => navigate(paths.subject(subject)));
  const asked = launch.data?.open;
  useEffect(() => {
    if (asked) navigate(paths.subject(asked));
  }, [asked, navigate]);

  if (launch.isPending || language.isPending) return <Loading text={t("frame.starting")} />;
  if (launch.isError) {
    return (
      <Page narrow title={t("frame.cannotStart")} description={t("frame.cannotStartHint")}>
        <ErrorNotice error={launch.error} />
      </Page>
    );
  }
  return (
    <div className="flex h-full">
      <Later>
        <Timers />
      </Later>
      <Sidebar />
      <div className="flex min-w-0 flex-1 flex-col border-l bg-surface">
        <header className="flex h-11 shrink-0 items-center gap-1 border-b px-3">
          <Navigation />
          <Breadcrumbs />
          <Later>
            <QueueMenu />
            <NotificationCentre />
          </Later>
        </header>
        <PauseBanner />
        <Later>
          <SandboxBanner />
        </Later>
        {/* The key gives each address its own scroll position and form state. */}
        <main key={pathname} className="relative min-h-0 flex-1 overflow-y-auto">
          <Outlet />
        </main>
      </div>
      <Toaster
        theme="system"
        position="bottom-center"
        closeButton
        containerAriaLabel={t("frame.messages")}
        toastOptions={{ className: "font-sans wrap-anywhere", closeButtonAriaLabel: t("common.close") }}
      />
    </div>
  );
}

/** What goes on in every view. It is a component of its own, so that its changes don't draw the frame again. */
function Timers() {
  useLastLook();
  useSnoozeEnds();
  return null;
}
