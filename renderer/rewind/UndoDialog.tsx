import { useState, type ReactNode } from 'react';
import { formatTime, plural } from '#shared/format.ts';
import { isOffered, type Undo } from '#shared/model/rewind.ts';
import { useIsRefused } from '../api/access.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog, useNavigation } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/States.tsx';
import { Steady } from '../ui/Steady.tsx';
import { PlanDialog } from './PlanDialog.tsx';

const CHANGES = { rewind: 'Rewind', undo: 'Undo', apply: 'Applied fork' };

function labelOf({ type, at, fileCount, undone }: Undo): string {
  return `${CHANGES[type]}, ${formatTime(at)}, ${plural(fileCount, 'file')}${undone ? ' (undone)' : ''}`;
}

function Choice(props: { undos: Undo[]; id: number; onChoose: (id: number) => void }): ReactNode {
  const { undos, id, onChoose } = props;
  const [isAsking, setAsking] = useState(false);
  const isRefused = useIsRefused('rewind.forget');
  const forget = useAction(() => call('rewind.forget', { id }).then(closeDialog));
  return (
    <>
      <div className="row">
        <select
          className="input grow"
          aria-label="What to undo"
          value={id}
          onChange={({ target }) => onChoose(Number(target.value))}
        >
          {undos.map((undo) => (
            <option key={undo.id} value={undo.id}>
              {labelOf(undo)}
            </option>
          ))}
        </select>
        {!isRefused && <Button onClick={() => setAsking(!isAsking)}>Forget…</Button>}
      </div>
      {isAsking && (
        <Callout tone="warning">
          <Steady className="row">
            <span className="grow">
              The folder stays as it is, and you can no longer bring back the files that were saved for this
              undo.
            </span>
            <Button variant="danger" onClick={() => forget.mutate()}>
              Forget this undo
            </Button>
          </Steady>
        </Callout>
      )}
      <Failure error={forget.error} />
    </>
  );
}

export function UndoDialog({ folder }: { folder: string }): ReactNode {
  // Read once, so that the choice does not move while it is being looked at.
  const query = useApi('rewind.undos', { folder }, { once: true });
  const [chosen, choose] = useState<number>();
  const openSession = useNavigation(({ route }) => (route.view === 'session' ? route.id : null));
  const undos = query.data ?? [];
  const offered = undos.filter(isOffered);
  const id =
    chosen ?? (offered.find(({ sessionId }) => sessionId === openSession) ?? offered[0] ?? undos[0])?.id;
  if (id === undefined)
    return (
      <Dialog title="Undo" footer={<Button onClick={closeDialog}>Close</Button>}>
        <Loaded query={query}>
          {() => <Callout tone="neutral">There is nothing to undo in this folder.</Callout>}
        </Loaded>
      </Dialog>
    );
  return (
    <PlanDialog title="Undo" verb="Put back" request={{ type: 'undo', folder, id }}>
      <Choice key={id} undos={undos} id={id} onChoose={choose} />
    </PlanDialog>
  );
}
