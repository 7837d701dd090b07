import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { Link } from "react-router";
import { queries } from "@/api/queries";
import { paths } from "@/ui/paths";

/** The projects that use a worker. Each leads to where that project chooses its workers. */
export function ProjectLinks({ names }: { names: string[] }) {
  const projects = useQuery(queries.projects()).data ?? [];
  return projects
    .filter(({ name }) => names.includes(name))
    .map(({ id, name }, index) => (
      <Fragment key={id}>
        {index > 0 && ", "}
        <Link to={paths.projectWorkers(id)} className="underline underline-offset-2 hover:text-ink">
          {name}
        </Link>
      </Fragment>
    ));
}
