import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attachment } from '#shared/model/item.ts';
import { oneLine } from '#shared/visible-text.ts';

// SVG is left out: it is a document, with links and styles of its own.
const RASTER_TYPE = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

function AttachmentView({ type, name, mediaType = '', base64, location }: Attachment): ReactNode {
  if (base64 && RASTER_TYPE.test(mediaType)) {
    return (
      <img className="attachment" src={`data:${mediaType};base64,${base64}`} alt={name ?? 'Attachment'} />
    );
  }
  return (
    <span className="row muted small">
      <Paperclip />
      <span className="prose">
        {oneLine([name ?? type, mediaType, location].filter(Boolean).join(' · '), 400)}
      </span>
    </span>
  );
}

export function Attachments({ attachments }: { attachments: Attachment[] | undefined }): ReactNode {
  if (!attachments?.length) return null;
  return (
    <div className="attachments row wrap">
      {attachments.map((attachment, index) => (
        <AttachmentView key={index} {...attachment} />
      ))}
    </div>
  );
}
