import { useTranslation } from "react-i18next";
import { useCommands } from "@/ui/commands";
import type { Cursor } from "./cursor";
import { type DiffCursor, focusDiff } from "./DiffScroller";
import type { FileView, Row, Side } from "./rows";

type OnRow = (row: Row, side: Side) => void;

type Actions = {
  /** Folds a file, opens a gap, or comments on a line. */
  activate: OnRow;
  toggleViewed: (view: FileView) => void;
  hasUnproven: boolean;
  comments?: { onFile: (view: FileView) => void; toggleRangeStart: OnRow };
};

const isFile = ({ kind }: Row) => kind === "file";
const isChange = (row: Row) => row.kind === "line" && row.isChanged;
const takesCursor = ({ kind }: Row) => kind === "line" || kind === "gap" || kind === "file";

/** The keys that move through a diff, and act on the row that the user is at. */
export function useDiffKeys(isActive: boolean, cursor: Cursor, actions: Actions) {
  const { activate, toggleViewed, hasUnproven, comments } = actions;
  const { t } = useTranslation();
  const onRow = (run: OnRow) => () => {
    const row = cursor.row();
    focusDiff();
    if (row) run(row, row.kind === "line" && row.new === undefined ? "old" : "new");
  };
  const move = (step: 1 | -1, scroll: DiffCursor["scroll"], fits: (row: Row) => boolean) =>
    onRow((row) => cursor.goTo(cursor.beyond(step, fits) ?? (fits(row) ? row : undefined), scroll));
  const viewAndGoOn = ({ view }: Row) => {
    toggleViewed(view);
    cursor.goToFile((cursor.beyond(1, isFile)?.view ?? view).file.path);
  };
  const commands = [
    { label: t("keys.nextFile"), keys: "j", run: move(1, "start", isFile) },
    { label: t("keys.previousFile"), keys: "k", run: move(-1, "start", isFile) },
    { label: t("keys.nextChange"), keys: "Shift+j", run: move(1, "auto", isChange) },
    { label: t("keys.previousChange"), keys: "Shift+k", run: move(-1, "auto", isChange) },
    hasUnproven && { label: t("parts.next"), keys: "w", run: move(1, "center", ({ kind }) => kind === "unproven") },
    { label: t("keys.nextLine"), keys: "ArrowDown", run: move(1, "auto", takesCursor) },
    { label: t("keys.previousLine"), keys: "ArrowUp", run: move(-1, "auto", takesCursor) },
    { label: t("keys.activate"), keys: "Enter", run: onRow(activate) },
    { label: t("keys.viewed"), keys: "v", run: onRow(viewAndGoOn) },
    comments && { label: t("keys.range"), keys: "x", run: onRow(comments.toggleRangeStart) },
    comments && { label: t("keys.comment"), keys: "c", run: onRow(({ view }) => comments.onFile(view)) },
  ];
  useCommands(
    t("diff.title"),
    commands.map((command) => isActive && command && { ...command, keysOnly: true }),
  );
}
