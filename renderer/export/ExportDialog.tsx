import { useState, type ReactNode } from 'react';
import { EXPORT_FORMATS, type ExportFormat } from '#shared/api.ts';
import { plural } from '#shared/format.ts';
import { downloadExport } from '../api/browser-bridge.ts';
import { call, IN_BROWSER } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog } from '../app/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { showToast } from '../ui/toasts.ts';
import './export.css';

const FORMATS: Record<ExportFormat, { label: string; note: string }> = {
  bundle: { label: 'Stepback JSON', note: 'Versioned, and the same shape for every source.' },
  native: { label: 'Native', note: 'The records as the agent wrote them.' },
  markdown: { label: 'Markdown', note: 'The conversation, for people to read.' },
};

export function ExportDialog({
  sessionId,
  checkpointId,
}: {
  sessionId: string;
  checkpointId: string | null;
}): ReactNode {
  const [scope, setScope] = useState<'step' | 'session'>('step');
  const [format, setFormat] = useState<ExportFormat>('bundle');
  const step = useApi('checkpoints.get', checkpointId ? { id: checkpointId } : null).data;
  const id = scope === 'step' && checkpointId ? checkpointId : sessionId;
  const save = useAction(async () => {
    const { fileName } = await call('exports.plan', { id, format });
    if (IN_BROWSER) {
      downloadExport({ id, format });
      return closeDialog();
    }
    const path = await call('host.pickSavePath', { title: 'Export', suggestion: fileName });
    if (!path) return;
    const written = await call('exports.write', { id, format, path });
    closeDialog();
    showToast({ tone: 'success', text: `Exported ${plural(written.bytes, 'byte')} to ${written.path}` });
  });
  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button variant="primary" disabled={save.isPending} onClick={() => save.mutate()}>
        {IN_BROWSER ? 'Download' : 'Save…'}
      </Button>
    </>
  );
  return (
    <Dialog title="Export" footer={footer}>
      {checkpointId && (
        <Segmented
          label="What to export"
          options={{ step: `Checkpoint at step ${step?.step ?? ''}`, session: 'Whole session' }}
          value={scope}
          onChange={setScope}
        />
      )}
      <fieldset className="card divided" aria-label="Format">
        {EXPORT_FORMATS.map((option) => (
          <label key={option} className="export-format row">
            <input
              type="radio"
              name="format"
              checked={option === format}
              onChange={() => setFormat(option)}
            />
            <strong>{FORMATS[option].label}</strong>
            <span className="muted">{FORMATS[option].note}</span>
          </label>
        ))}
      </fieldset>
      <Callout tone="neutral">
        An export holds whatever secrets the run does. Read it before you share it.
      </Callout>
      <Failure error={save.error} />
    </Dialog>
  );
}
