/** Runs `task` at once, and never twice at a time: all calls during a run make one more run after it. */
export function coalesce(task: () => Promise<void>): () => void {
  let due = false;
  let running = false;
  async function drain(): Promise<void> {
    running = true;
    while (due) {
      due = false;
      await task().catch(console.error);
    }
    running = false;
  }
  return () => {
    due = true;
    if (!running) void drain();
  };
}
