// The tray icon's menu, read and clicked over the session bus as a panel would.

const MENU = "/org/ayatana/NotificationItem/tray_icon_tray_app_orchai/Menu";

export function trayOf(desktop) {
  const call = (dest, path, method, ...args) =>
    desktop.run("gdbus", [
      "call",
      "--session",
      "--timeout=2",
      "--dest",
      dest,
      "--object-path",
      path,
      "--method",
      method,
      ...args,
    ]);
  const layoutAt = (name) => {
    try {
      return [{ name, layout: call(name, MENU, "com.canonical.dbusmenu.GetLayout", "0", "1", "['label']") }];
    } catch {
      return [];
    }
  };
  const menu = () => {
    const names = call("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames").match(/:\d+\.\d+/g);
    const [{ name, layout }] = names.flatMap(layoutAt);
    return {
      name,
      items: new Map([...layout.matchAll(/\((\d+), \{'label': <'(.*?)'>/g)].map(([, id, label]) => [label, id])),
    };
  };
  return {
    has: (label) => menu().items.has(label),
    click(label) {
      const { name, items } = menu();
      call(name, MENU, "com.canonical.dbusmenu.Event", items.get(label), "clicked", "<''>", "0");
    },
  };
}
