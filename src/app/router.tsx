import { createHashRouter, Navigate } from "react-router";
import { DoctorPage } from "@/features/doctor/DoctorPage";
import { paths } from "@/ui/paths";
import { Fault } from "./Fault";
import { Frame } from "./Frame";
import { InboxRoute } from "./InboxRoute";
import {
  DashboardRoute,
  EditTrackerRoute,
  NewTrackerRoute,
  ProjectRoute,
  ProjectSettingsRoute,
  StatsRoute,
  TicketListRoute,
} from "./ProjectRoutes";
import { SettingsRoute } from "./SettingsRoute";
import { StartRoute } from "./StartRoute";
import { TicketRoute } from "./TicketRoute";

const projectRoutes = [
  { index: true, Component: DashboardRoute },
  { path: "settings", Component: ProjectSettingsRoute },
  { path: "start", Component: StartRoute },
  { path: "stats", Component: StatsRoute },
  { path: "trackers/new", Component: NewTrackerRoute },
  { path: "trackers/:trackerId", Component: EditTrackerRoute },
  { path: "tickets", Component: TicketListRoute },
  { path: "tickets/:ticketId", Component: TicketRoute },
];

const routes = [
  { index: true, Component: InboxRoute },
  { path: "projects/:projectId", Component: ProjectRoute, children: projectRoutes },
  { path: "settings", Component: SettingsRoute },
  { path: "doctor", Component: DoctorPage },
  { path: "*", element: <Navigate to={paths.inbox} replace /> },
];

// The inner boundary keeps the frame usable when one view breaks.
export const router = createHashRouter([
  { Component: Frame, ErrorBoundary: Fault, children: [{ ErrorBoundary: Fault, children: routes }] },
]);
