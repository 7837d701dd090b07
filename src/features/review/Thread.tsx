import { Bot, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Button, IconButton } from "@/ui/Button";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import { type Place, placeKey, useDraft } from "./draft";
import type { Fix } from "./fix";

/** The comments on one file: the reviewer agent's on exactly this commit, and the user's that are not sent yet. */
export function useThreads(fix: Fix, path: string, editing: Place | undefined, setEditing: (place?: Place) => void) {
  const draft = useDraft(fix.attempt.id);
  const reviewers = fix.reviews
    .filter(({ author, commit }) => author === "agent" && commit === fix.commit)
    .flatMap(({ comments }) => comments)
    .map(({ path, line = null, old_side = false, body }) => ({ path, line, old_side, body }));
  const all = [...reviewers, ...draft.comments, ...(editing ? [editing] : [])];
  const places = all.filter((place) => place.path === path).map(({ line, old_side }) => ({ path, line, old_side }));
  const keys = new Set(places.map(placeKey));

  const threadAt = (place: Place): ReactNode => {
    if (!keys.has(placeKey(place))) return null;
    const here = (other: Place) => placeKey(other) === placeKey(place);
    return (
      <Thread
        reviewer={reviewers
          .filter(here)
          .map(({ body }) => body)
          .join("\n\n")}
        own={draft.comments.find(here)?.body ?? ""}
        editing={editing !== undefined && here(editing)}
        onEditing={(on) => setEditing(on ? place : undefined)}
        onChange={(body) => draft.setComment(place, body)}
      />
    );
  };
  return { places, threadAt };
}

type Props = {
  reviewer: string;
  own: string;
  editing: boolean;
  onEditing: (editing: boolean) => void;
  onChange: (body: string) => void;
};

const card = "rounded-lg border border-line-strong bg-raised";

function Thread({ reviewer, own, editing, onEditing, onChange }: Props) {
  const { t } = useTranslation();
  const discard = () => {
    onChange("");
    onEditing(false);
  };
  return (
    <div className="flex max-w-180 flex-col gap-2 p-2 font-sans text-ink text-sm">
      {reviewer && (
        <div className={`${card} px-3 py-2`}>
          <p className="flex items-center gap-1.5 font-medium text-muted text-xs">
            <Bot />
            {t("role.reviewer")}
          </p>
          <Markdown text={reviewer} />
        </div>
      )}
      {editing && (
        <Form className={`${card} flex flex-col gap-2 p-2.5`} onSubmit={() => onEditing(false)}>
          <TextArea
            autoFocus
            onKeyUp={(event) => event.key === "Escape" && onEditing(false)}
            label={t("comment.label")}
            placeholder={t("comment.hint")}
            value={own}
            onChange={onChange}
          />
          <div className="flex justify-end gap-2">
            <Button onClick={discard}>{t("comment.discard")}</Button>
            <Button type="submit" variant="primary" disabled={!own.trim()}>
              {t("comment.add")}
            </Button>
          </div>
        </Form>
      )}
      {!editing && own && (
        <div className={`${card} py-1 pr-1 pb-2 pl-3`}>
          <div className="flex items-center">
            <p className="flex-1 font-medium text-accent-ink text-xs">{t("comment.pending")}</p>
            <IconButton label={t("comment.edit")} icon={Pencil} onClick={() => onEditing(true)} />
            <IconButton label={t("comment.delete")} icon={Trash2} onClick={discard} />
          </div>
          <Markdown text={own} />
        </div>
      )}
    </div>
  );
}
