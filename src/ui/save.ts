import { toast } from "sonner";
import { commands } from "@/api/bindings";
import { i18next } from "@/i18n";

/** Asks where to put a text, and writes it there. */
export async function saveAs(fileName: string, text: Promise<string>) {
  const path = await commands.saveFile(i18next.t("form.saveAs"), fileName, await text);
  if (path !== null) toast(i18next.t("form.savedTo", { path }));
}
