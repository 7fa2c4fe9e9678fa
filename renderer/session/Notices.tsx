import type { ReactNode } from 'react';
import type { Notice } from '#shared/model/field.ts';
import { FieldList } from '../content/Fields.tsx';
import { GuidanceView } from '../content/GuidanceView.tsx';
import { TONE_ICONS } from '../ui/Callout.tsx';
import { Fold } from '../ui/Fold.tsx';

function NoticeCard({ notice }: { notice: Notice }): ReactNode {
  const Icon = TONE_ICONS[notice.tone];
  const label = (
    <>
      <Icon /> <strong className="truncate">{notice.title}</strong>
    </>
  );
  return (
    <div className={`notice ${notice.tone}`}>
      <Fold
        label={label}
        preview={notice.text}
        startsOpen={notice.tone !== 'info' || Boolean(notice.snippets?.length)}
      >
        <div className="notice-body">
          <GuidanceView guidance={notice} />
          {notice.fields && notice.fields.length > 0 && <FieldList fields={notice.fields} />}
        </div>
      </Fold>
    </div>
  );
}

export function Notices({ notices }: { notices: Notice[] }): ReactNode {
  if (notices.length === 0) return null;
  return (
    <section className="notices divided" aria-label="Notices">
      {notices.map((notice, index) => (
        <NoticeCard key={`${index} ${notice.title}`} notice={notice} />
      ))}
    </section>
  );
}
