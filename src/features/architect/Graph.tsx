import "@xyflow/react/dist/style.css";
import { Graph as Layout, layout } from "@dagrejs/dagre";
import { Controls, type Edge, Handle, MarkerType, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

/** `after` are the boxes that must be done first, and `partOf` the one that it was split from. */
type Box = { id: string; after: string[]; partOf?: string; content: ReactNode };

type BoxNode = Node<{ content: ReactNode }>;

const WIDTH = 236;
const TALLEST = 440;
const MARGIN = 32;

function BoxView({ data }: NodeProps<BoxNode>) {
  return (
    <div className="nopan pointer-events-auto size-full overflow-clip rounded-lg border border-line-strong bg-raised text-ink">
      <Handle type="target" position={Position.Left} isConnectable={false} className="opacity-0" />
      {data.content}
      <Handle type="source" position={Position.Right} isConnectable={false} className="opacity-0" />
    </div>
  );
}

const nodeTypes = { box: BoxView };

function edgesTo({ id, after, partOf }: Box): Edge[] {
  const edge = (source: string) => ({ id: `${source} ${id}`, source, target: id });
  // A dependency already leads back to the parent, through a sibling.
  if (after.length === 0)
    return partOf ? [{ ...edge(partOf), style: { stroke: "var(--faint)", strokeDasharray: "3 4" } }] : [];
  const color = "var(--muted)";
  return after.map((source) => ({
    ...edge(source),
    style: { stroke: color },
    markerEnd: { type: MarkerType.ArrowClosed, color, width: 18, height: 18 },
  }));
}

/** Boxes from left to right, in the order that they can be done. */
export default function Graph({ boxes, boxHeight }: { boxes: Box[]; boxHeight: number }) {
  const { t } = useTranslation();
  const size = { width: WIDTH, height: boxHeight };
  const known = new Set(boxes.map(({ id }) => id));
  const edges = boxes.flatMap(edgesTo).filter(({ source }) => known.has(source));
  const placed = new Layout().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 52 });
  // The layout stacks siblings from the last to the first.
  for (const { id } of boxes.toReversed()) placed.setNode(id, { ...size });
  for (const { source, target } of edges.toReversed()) placed.setEdge(source, target, {});
  layout(placed);
  const nodes = boxes.map(({ id, content }): BoxNode => {
    const { x, y } = placed.node(id);
    // With its size given as measured, a box stays on screen while its content is replaced.
    return {
      id,
      type: "box",
      position: { x: x - WIDTH / 2, y: y - boxHeight / 2 },
      ...size,
      measured: size,
      data: { content },
    };
  });
  return (
    <figure
      aria-label={t("plan.graph")}
      className="bg-sunken"
      style={{ height: Math.min((placed.graph().height ?? 0) + 2 * MARGIN, TALLEST) }}
    >
      <ReactFlow
        // A new shape is fitted into view again.
        key={[...known, ...edges.map(({ id }) => id)].join()}
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        fitView
        fitViewOptions={{ maxZoom: 1, padding: "20px" }}
        minZoom={0.15}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        style={{ background: "none" }}
      >
        {boxes.length > 5 && <Controls showInteractive={false} />}
      </ReactFlow>
    </figure>
  );
}
