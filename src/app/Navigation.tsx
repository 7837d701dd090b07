// Ways around the window that every view has: history, the palette, and the keys that go with them.
import { useQuery } from "@tanstack/react-query";
import {
  Archive,
  ArrowLeft,
  ArrowRight,
  ChartBar,
  FlaskConical,
  FolderGit2,
  Inbox,
  Keyboard,
  List,
  Power,
  Search,
  Settings,
  SlidersHorizontal,
  Stethoscope,
  X,
} from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation, useNavigate, useParams } from "react-router";
import { commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { showError } from "@/ui/action";
import { IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";

import { paths } from "@/ui/paths";
import { Palette } from "./Palette";
import { ShortcutSheet } from "./ShortcutSheet";

const MOUSE_STEPS: Record<number, number> = { 3: -1, 4: 1 };

export function Navigation() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { projectId } = useParams();
  const isFirstView = useLocation().key === "default";
  const projects = useQuery(queries.projects()).data ?? [];
  const [overlay, setOverlay] = useState<"palette" | "sheet">();
  const close = () => setOverlay(undefined);
  const to = (path: string) => () => navigate(path);
  const project = projectId ?? projects[0]?.id;
  useCommands(t("keys.general"), [
    { label: t("keys.palette"), keys: "$mod+k", whileTyping: true, keysOnly: true, run: () => setOverlay("palette") },
    { label: t("keys.sheet"), keys: "?", icon: Keyboard, run: () => setOverlay("sheet") },
    { label: t("keys.back"), keys: ["Alt+ArrowLeft", "$mod+["], keysOnly: true, run: () => navigate(-1) },
    { label: t("keys.forward"), keys: ["Alt+ArrowRight", "$mod+]"], keysOnly: true, run: () => navigate(1) },
    { label: t("desktop.close"), keys: "$mod+w", icon: X, run: () => commands.closeWindow().catch(showError) },
    {
      label: t("desktop.quit"),
      keys: "$mod+q",
      icon: Power,
      whileTyping: true,
      run: () => commands.quit().catch(showError),
    },
  ]);
  useCommands(t("keys.go"), [
    { label: t("nav.inbox"), keys: "g i", icon: Inbox, run: to(paths.inbox) },
    ...(project
      ? [
          { label: t("nav.tickets"), keys: "g t", icon: List, run: to(paths.tickets(project)) },
          { label: t("backlog.title"), keys: "g b", icon: Archive, run: to(paths.backlog(project)) },
          { label: t("stats.title"), icon: ChartBar, run: to(paths.stats(project)) },
          { label: t("trial.title"), icon: FlaskConical, run: to(paths.trials(project)) },
          {
            label: t("nav.projectSettings"),
            keys: "g p",
            icon: SlidersHorizontal,
            run: to(paths.projectSettings(project)),
          },
        ]
      : []),
    ...projects.map(({ id, name }) => ({ label: name, icon: FolderGit2, run: to(paths.project(id)) })),
    { label: t("nav.settings"), keys: "g s", icon: Settings, run: to(paths.settings) },
    { label: t("nav.doctor"), icon: Stethoscope, run: to(paths.doctor) },
  ]);
  useEffect(() => {
    const pressed = (event: MouseEvent) => {
      const step = MOUSE_STEPS[event.button];
      if (!step) return;
      event.preventDefault();
      navigate(step);
    };
    window.addEventListener("mouseup", pressed);
    return () => window.removeEventListener("mouseup", pressed);
  }, [navigate]);
  return (
    <>
      <IconButton label={t("keys.back")} icon={ArrowLeft} disabled={isFirstView} onClick={() => navigate(-1)} />
      <IconButton label={t("keys.forward")} icon={ArrowRight} className="-ml-1" onClick={() => navigate(1)} />
      <IconButton label={t("keys.palette")} icon={Search} className="order-1" onClick={() => setOverlay("palette")} />
      {overlay === "palette" && <Palette onClose={close} />}
      {overlay === "sheet" && <ShortcutSheet onClose={close} />}
    </>
  );
}
