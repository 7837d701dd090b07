/** Moves the focus to the view's next or previous element of a kind, counting from where the focus is. */
export function moveFocus(selector: string, step: 1 | -1) {
  const all = [...document.querySelectorAll<HTMLElement>(`main ${selector}`)];
  const from = document.activeElement?.closest("main") ? document.activeElement : null;
  const side = step === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = from ? all.filter((element) => from.compareDocumentPosition(element) & side) : all;
  const next = beyond.at(step === 1 ? 0 : -1);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** A ref for a box that may scroll. WebKit leaves such a box out of the tab order, so keys could not scroll it. */
export function focusableIfScrolls(box: HTMLElement | null) {
  if (!box) return;
  const observer = new ResizeObserver(() => {
    if (box.scrollHeight > box.clientHeight) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
  observer.observe(box);
  return () => observer.disconnect();
}
