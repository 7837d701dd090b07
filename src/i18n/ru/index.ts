import type { Texts } from "../translation";
import { architect } from "./architect";
import { conversation } from "./conversation";
import { desktop } from "./desktop";
import { frame } from "./frame";
import { inbox } from "./inbox";
import { investigation } from "./investigation";
import { landing } from "./landing";
import { projects } from "./projects";
import { proof } from "./proof";
import { review } from "./review";
import { settings } from "./settings";
import { start } from "./start";
import { team } from "./team";
import { tickets } from "./tickets";
import { trackers } from "./trackers";
import { trial } from "./trial";
import { workers } from "./workers";

export default {
  ...architect,
  ...start,
  ...desktop,
  ...team,
  ...frame,
  ...inbox,
  ...landing,
  ...conversation,
  ...projects,
  ...review,
  ...settings,
  ...tickets,
  ...trackers,
  ...trial,
  ...investigation,
  ...proof,
  ...workers,
} satisfies Texts;
