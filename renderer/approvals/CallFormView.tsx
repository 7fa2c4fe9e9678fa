import type { ReactNode } from 'react';
import type { Approval, CallForm } from '#shared/model/approval.ts';
import { visibleText } from '#shared/visible-text.ts';
import { markdownMayHide } from '../content/markdown-hides.ts';
import { Markdown } from '../content/Markdown.tsx';
import { WholeValue } from '../content/WholeValue.tsx';
import { Fold } from '../ui/Fold.tsx';
import { QuestionsAsked } from './QuestionsForm.tsx';

interface CallFormViewProps {
  call: Approval['calls'][number];
  form: CallForm;
  /** Takes the place of its questions. */
  questionsForm: ReactNode;
}

function FormContent({ call: { decision }, form, questionsForm }: CallFormViewProps): ReactNode {
  if (form.type === 'plan') {
    const text = visibleText(form.markdown.replaceAll('\r\n', '\n'));
    return (
      <div className="plan well">
        {markdownMayHide(text) ? (
          <div className="prose">{text}</div>
        ) : (
          <Markdown text={text} lines={text.length + 1} />
        )}
      </div>
    );
  }
  if (questionsForm) return questionsForm;
  return (
    <QuestionsAsked
      questions={form.questions}
      answers={decision?.type === 'choose' ? decision.answers : []}
    />
  );
}

/** A call that is the agent talking to the person: a plan, or questions. */
export function CallFormView(props: CallFormViewProps): ReactNode {
  return (
    <>
      <FormContent {...props} />
      <div className="small">
        <Fold label="Arguments">
          <div className="well">
            <WholeValue value={props.call.arguments} />
          </div>
        </Fold>
      </div>
    </>
  );
}
