import clsx from "clsx";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { IconButton } from "./Button";
import { Keys } from "./Keys";

export type MenuItem = { label: string; keys?: string; icon: LucideIcon; onSelect: () => void; danger?: boolean };

/** Items that are `false` are left out, and a menu with none left is not shown. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }) {
  const shown = items.filter((item) => item !== false);
  if (shown.length === 0) return null;
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton label={label} icon={Ellipsis} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} className="floating min-w-48 p-1">
          {shown.map(({ label, icon: Icon, onSelect, danger, keys }) => (
            <DropdownMenu.Item
              key={label}
              onSelect={onSelect}
              className={clsx(
                "flex h-7 cursor-default items-center gap-2 rounded px-2 outline-none data-highlighted:bg-hover",
                danger && "text-bad",
              )}
            >
              <Icon className="opacity-70" />
              {label}
              <Keys keys={keys} className="ml-auto pl-4 text-faint" />
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
