import type { Json } from '#shared/json.ts';
import type { Guidance, Notice, Snippet } from '#shared/model/field.ts';
import type { ResumeTarget } from '../../replying.ts';
import type { Language } from './values.ts';

export interface ThreadHandle {
  threadId: string;
  /** The language that wrote the thread. Its line comes first. */
  language: Language;
}

function invoking({ threadId, language }: ThreadHandle, input: Record<Language, string>): Snippet[] {
  // A JSON string is a literal in both languages.
  const id = JSON.stringify(threadId);
  const js: Snippet = {
    label: 'JavaScript',
    language: 'javascript',
    code: `await graph.invoke(${input.javascript}, { configurable: { thread_id: ${id} } });`,
  };
  const python: Snippet = {
    label: 'Python',
    language: 'python',
    code: `graph.invoke(${input.python}, {"configurable": {"thread_id": ${id}}})`,
  };
  return language === 'python' ? [python, js] : [js, python];
}

/** The lines that run a thread: on from where it stands, or with a new input. */
export function invokeSnippets(handle: ThreadHandle, withInput = false): Snippet[] {
  return invoking(
    handle,
    withInput ? { javascript: 'input', python: 'new_input' } : { javascript: 'null', python: 'None' },
  );
}

export function guidanceFor({ history, nativeId: threadId }: ResumeTarget): Guidance {
  const isPython = history.facts().fields.some(({ name, value }) => name === 'type' && value === 'Python');
  const hasFinished = history.head()?.next.length === 0;
  return {
    text: hasFinished ? 'Give the thread its next input:' : 'Continue the thread from your program:',
    snippets: invokeSnippets({ threadId, language: isPython ? 'python' : 'javascript' }, hasFinished),
  };
}

/** The lines with which a program answers one interrupt itself. */
export function resumeSnippets(handle: ThreadHandle, interruptId: string): Snippet[] {
  const id = JSON.stringify(interruptId);
  return invoking(handle, {
    javascript: `new Command({ resume: { ${id}: answer } })`,
    python: `Command(resume={${id}: answer})`,
  });
}

export function afterAnswering(handle: ThreadHandle): Guidance {
  return {
    text: 'The saved answer is used when your program next runs this thread with no input:',
    warning:
      "It overrides your program's own answer: Command({ resume }) will not replace it. New input skips it, and leaves the call without a result.",
    snippets: invokeSnippets(handle),
  };
}

/** For a question that Stepback shows and must not answer. */
export function onlyYourProgramNotice(question: Json, reason: string): Notice {
  return {
    tone: 'warning',
    title: 'It asked a question that only your program can answer',
    text: reason,
    fields: [{ name: 'value', label: 'Question', group: 'LangGraph', value: question, format: 'json' }],
  };
}
