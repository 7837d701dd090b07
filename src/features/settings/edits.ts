import { useQueryClient } from "@tanstack/react-query";
import { commands, type Preferences, type Settings } from "@/api/bindings";
import { useEdits } from "@/ui/edits";

export type StoredSettings = { settings: Settings; preferences: Preferences; startAtLogin: boolean };

export type SettingsField = ReturnType<typeof useSettingsEdits>["field"];

/** One form over the three places where settings are kept, so that one button saves them all. */
export function useSettingsEdits({ settings, preferences, startAtLogin }: StoredSettings) {
  const client = useQueryClient();
  const { worktree_quota_mb = null, queue_order = "arrival", digest_at = null } = settings;
  const stored = { ...settings, worktree_quota_mb, queue_order, digest_at, ...preferences, startAtLogin };
  return useEdits(stored, async ({ language, theme, muted, editor, terminal, startAtLogin: atLogin, ...general }) => {
    await commands.updateSettings(general);
    await commands.updatePreferences({ language, theme, muted, editor, terminal });
    if (atLogin !== startAtLogin) await commands.setStartAtLogin(atLogin);
    await Promise.all([["settings"], ["machine", "login"]].map((queryKey) => client.invalidateQueries({ queryKey })));
  });
}
