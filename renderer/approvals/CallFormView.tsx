import type { ReactNode } from 'react';
import type { Approval, CallForm } from '#shared/model/approval.ts';
import { Revealed } from '../content/Revealed.tsx';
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
    // Drawn as Markdown, it would lose link definitions, titles and extra table cells, which the agent still reads.
    return (
      <div className="plan well prose">
        <Revealed text={form.markdown.replaceAll('\r\n', '\n')} />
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
