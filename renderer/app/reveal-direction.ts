import { visibleText } from '#shared/visible-text.ts';

/** Embeddings, overrides and isolates. The plain marks, which right-to-left prose needs, reorder no word. */
const DIRECTION_CONTROL = /[\u202a-\u202e\u2066-\u2069]/g;

function reveal(node: Node): void {
  const text = node.nodeValue ?? '';
  // What is being edited must stay as it is.
  if (text.search(DIRECTION_CONTROL) === -1 || node.parentElement?.closest('textarea, [contenteditable]'))
    return;
  node.nodeValue = text.replace(DIRECTION_CONTROL, visibleText);
}

/**
 * Spells out, before it is painted, any character in the page that could make text read in another order.
 * It is done here, once, so that no view can forget it and no value that goes back to the engine is changed.
 */
export function revealDirectionControls(): void {
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      for (const root of type === 'characterData' ? [target] : addedNodes) {
        const texts = document.createNodeIterator(root, NodeFilter.SHOW_TEXT);
        for (let node = texts.nextNode(); node; node = texts.nextNode()) reveal(node);
      }
    }
  });
  observer.observe(document.documentElement, { subtree: true, childList: true, characterData: true });
}
