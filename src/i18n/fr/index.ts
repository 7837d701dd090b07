import type { en } from "../en";
import type { Translation } from "../translation";
import { architect } from "./architect";
import { frame } from "./frame";
import { projects } from "./projects";
import { review } from "./review";
import { settings } from "./settings";
import { tickets } from "./tickets";
import { trackers } from "./trackers";

export const fr: Translation<typeof en> = {
  ...architect,
  ...frame,
  ...projects,
  ...review,
  ...settings,
  ...tickets,
  ...trackers,
};
