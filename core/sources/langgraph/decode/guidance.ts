import type { Guidance, Snippet } from '#shared/model/field.ts';
import type { Language } from './values.ts';

export interface Runner {
  threadId: string;
  /** The language that wrote the thread. Its line comes first. */
  language: Language;
}

/** The lines that run a thread: on from where it stands, or with a new input. */
export function invokeSnippets({ threadId, language }: Runner, withInput = false): Snippet[] {
  // A JSON string is a literal in both languages.
  const id = JSON.stringify(threadId);
  const js: Snippet = {
    label: 'JavaScript',
    language: 'javascript',
    code: `await graph.invoke(${withInput ? 'input' : 'null'}, { configurable: { thread_id: ${id} } });`,
  };
  const python: Snippet = {
    label: 'Python',
    language: 'python',
    code: `graph.invoke(${withInput ? 'new_input' : 'None'}, {"configurable": {"thread_id": ${id}}})`,
  };
  return language === 'python' ? [python, js] : [js, python];
}

export function afterAnswering(runner: Runner): Guidance {
  return {
    text: 'The saved answer is used when your program next runs this thread with no input:',
    warning:
      "It overrides your program's own answer: Command({ resume }) will not replace it. New input skips it, and leaves the call without a result.",
    snippets: invokeSnippets(runner),
  };
}
