import { type ComponentProps, lazy, Suspense } from "react";
import { Loading } from "@/ui/Loaded";

// Few tickets have a plan, so the graph library is not part of what the window starts with.
const Graph = lazy(() => import("./Graph"));

export function LazyGraph(props: ComponentProps<typeof Graph>) {
  return (
    <Suspense fallback={<Loading />}>
      <Graph {...props} />
    </Suspense>
  );
}
