import { Channel } from "@tauri-apps/api/core";
import { type CloneProgress, commands, type NewProject } from "./bindings";

export function createProject(project: NewProject, onProgress: (progress: CloneProgress) => void) {
  return commands.createProject(project, new Channel(onProgress));
}
