/** An agent's command line. A long one loses its start, since its end tells it from the others. */
export function AgentName({ agent }: { agent: string }) {
  return (
    <code dir="rtl" title={agent} className="block max-w-36 truncate text-left text-xs">
      <bdi dir="ltr">{agent}</bdi>
    </code>
  );
}
