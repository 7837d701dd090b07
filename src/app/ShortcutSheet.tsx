import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commandGroups, shownKeys } from "@/ui/commands";
import { Dialog } from "@/ui/Dialog";
import { Keys } from "@/ui/Keys";

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const [groups] = useState(commandGroups);
  return (
    <Dialog wide title={t("keys.sheet")} description={t("keys.sheetHint")} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus */}
      <div tabIndex={0} className="overflow-y-auto px-5 py-4 outline-none">
        <div className="columns-2 gap-10">
          {groups.map(
            ({ group, commands }) =>
              commands.some(({ keys }) => keys) && (
                <section key={group} className="mb-4 break-inside-avoid">
                  <h3 className="mb-1 font-medium text-faint text-xs">{group}</h3>
                  <dl>
                    {commands.map(
                      (command) =>
                        command.keys && (
                          <div key={shownKeys(command)} className="flex items-center justify-between gap-3 py-1">
                            <dt>{command.label}</dt>
                            <dd className="flex text-muted">
                              <Keys spoken keys={shownKeys(command)} />
                            </dd>
                          </div>
                        ),
                    )}
                  </dl>
                </section>
              ),
          )}
        </div>
      </div>
    </Dialog>
  );
}
