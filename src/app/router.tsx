import type { ComponentType } from "react";
import { createHashRouter, Navigate } from "react-router";
import { Loading } from "@/ui/Loaded";
import { paths } from "@/ui/paths";
import { Fault } from "./Fault";
import { Frame } from "./Frame";
import { InboxRoute } from "./InboxRoute";
import { ProjectRoute, TicketListRoute } from "./ProjectRoute";

/** Only the lists are needed at launch, so every other view is read when it is first opened. */
function later<Name extends string>(load: () => Promise<Record<NoInfer<Name>, ComponentType>>, name: Name) {
  return { lazy: { Component: async () => (await load())[name] } };
}

const project = () => import("./projectPages");

const projectRoutes = [
  { index: true, ...later(project, "DashboardRoute") },
  { path: "settings", ...later(project, "ProjectSettingsRoute") },
  { path: "start", ...later(() => import("./StartRoute"), "StartRoute") },
  { path: "backlog", ...later(project, "BacklogRoute") },
  { path: "stats", ...later(project, "StatsRoute") },
  { path: "trials", ...later(() => import("./TrialRoute"), "TrialRoute") },
  { path: "trackers/new", ...later(project, "NewTrackerRoute") },
  { path: "trackers/:trackerId", ...later(project, "EditTrackerRoute") },
  { path: "tickets", Component: TicketListRoute },
  { path: "tickets/:ticketId", ...later(() => import("./TicketRoute"), "TicketRoute") },
];

const routes = [
  { index: true, Component: InboxRoute },
  { path: "projects/:projectId", Component: ProjectRoute, children: projectRoutes },
  { path: "settings", ...later(() => import("./SettingsRoute"), "SettingsRoute") },
  { path: "doctor", ...later(() => import("@/features/doctor/DoctorPage"), "DoctorPage") },
  { path: "*", element: <Navigate to={paths.inbox} replace /> },
];

// The inner boundary keeps the frame usable when one view breaks.
export const router = createHashRouter([
  {
    Component: Frame,
    ErrorBoundary: Fault,
    hydrateFallbackElement: <Loading />,
    children: [{ ErrorBoundary: Fault, children: routes }],
  },
]);
