import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { queries } from "@/api/queries";
import { DigestCard } from "@/features/digest/DigestCard";
import { Welcome } from "@/features/projects/Welcome";
import { InboxPage } from "@/features/tickets/InboxPage";
import { FailingTrackers } from "@/features/trackers/TrackerList";
import { Later } from "@/ui/Later";
import { Loaded } from "@/ui/Loaded";
import { MissingRepository } from "@/ui/MissingRepository";

export function InboxRoute() {
  return (
    <Loaded query={useQuery(queries.projects())}>
      {(projects) => {
        if (projects.length === 0) return <Welcome />;
        const problems = projects.map((project) => (
          <Fragment key={project.id}>
            <MissingRepository project={project} />
            <FailingTrackers project={project} />
          </Fragment>
        ));
        return (
          <InboxPage
            projects={projects}
            notices={
              <>
                <Later>{problems}</Later>
                <DigestCard />
              </>
            }
          />
        );
      }}
    </Loaded>
  );
}
