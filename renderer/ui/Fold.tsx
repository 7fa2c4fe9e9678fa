import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface FoldProps {
  label: ReactNode;
  /** Shown beside the label while folded. */
  preview?: string;
  startsOpen?: boolean;
  children: ReactNode;
}

/** Its content is not rendered until it is opened. */
export function Fold({ label, preview, startsOpen = false, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <div>
      <button type="button" className="fold-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <span className="fold-label">{label}</span>
        {!open && preview && <span className="grow truncate">{preview}</span>}
      </button>
      {open && <div className="fold-body">{children}</div>}
    </div>
  );
}
