import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { ChangedFile } from "@/api/bindings";
import { LineCounts } from "./LineCounts";
import { paths } from "./paths";
import { visible } from "./visible";

const MOST_SHOWN = 20;

/** The files of a fix, each a link to its diff. */
export function FileList({ files, ticketAddress = "" }: { files: ChangedFile[]; ticketAddress?: string }) {
  const { t } = useTranslation();
  return (
    <div className="text-xs">
      <p className="mb-1 font-medium text-faint">{t("diff.files", { count: files.length })}</p>
      <ul>
        {files.slice(0, MOST_SHOWN).map((file) => (
          <li key={file.path}>
            <Link
              to={ticketAddress + paths.file(file.path)}
              title={file.path}
              className="-mx-1.5 flex h-6 items-center gap-2 rounded px-1.5 hover:bg-hover"
            >
              {/* A long path loses its start, since its end is the file's name. */}
              <span dir="rtl" className="flex-1 truncate text-left">
                <bdi dir="ltr">{visible(file.path)}</bdi>
              </span>
              {!file.binary && <LineCounts {...file} />}
            </Link>
          </li>
        ))}
      </ul>
      {files.length > MOST_SHOWN && (
        <p className="mt-1 text-faint">{t("common.andMore", { count: files.length - MOST_SHOWN })}</p>
      )}
    </div>
  );
}
