import type { ReactNode } from 'react';
import type { FileSpan } from '#shared/api/files.ts';
import type { ChangedFile, FileDiff } from '#shared/model/files.ts';
import { OMISSION_REASONS } from '#shared/model/snapshot.ts';
import { useApi } from '../api/queries.ts';
import { Clipped } from '../content/Clipped.tsx';
import { Diff } from '../content/Diff.tsx';
import { Batched } from '../ui/Batched.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Loaded } from '../ui/States.tsx';

const LINES_AT_FIRST = 400;

function Parts({ file, parts }: { file: ChangedFile; parts: FileDiff }): ReactNode {
  const shown = parts.filter(({ hunks }) => hunks !== '');
  if (shown.length === 0)
    return (
      <p className="muted">
        {file.binary ? 'This is a binary file.' : 'There are no changed lines to show.'}
      </p>
    );
  return (
    <Batched rows={shown} size={20}>
      {({ hunks, step }, index) => (
        <div key={index} className="card file-diff">
          {!file.net && step !== null && <h3 className="heading">Step {step}</h3>}
          <Clipped text={hunks} lines={LINES_AT_FIRST}>
            {(text) => <Diff diff={text} />}
          </Clipped>
        </div>
      )}
    </Batched>
  );
}

export function FileDiffView({
  of,
  file,
  by,
}: {
  of: FileSpan;
  file: ChangedFile;
  by: 'agent' | 'user';
}): ReactNode {
  const diff = useApi('files.diff', { of, path: file.path, by });
  if (file.lost)
    return (
      <Callout tone="warning">
        This {file.lost.isFolder ? 'folder' : 'file'} was deleted or moved. The snapshots left it out (
        {OMISSION_REASONS[file.lost.reason]}), so Stepback cannot bring it back.
      </Callout>
    );
  return (
    <>
      {!file.net && (
        <Callout tone="neutral">
          These changes are shown one by one, because something else changed the file too, or they show too
          little of it to be joined. The line counts are their sum.
        </Callout>
      )}
      <Loaded query={diff}>{(parts) => <Parts file={file} parts={parts} />}</Loaded>
    </>
  );
}
