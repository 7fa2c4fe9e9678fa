import { useState, type ReactNode } from 'react';
import { EXPORT_FORMATS, type ExportFormat } from '#shared/model/export-formats.ts';
import type { SecretsFound } from '#shared/model/exchange.ts';
import { plural } from '#shared/format.ts';
import { downloadExport } from '../api/browser-bridge.ts';
import { call, IN_BROWSER } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { showToast } from '../ui/toasts.ts';
import { hasSecretInId, SecretsPreview } from './SecretsPreview.tsx';
import './exchange.css';

const FORMATS: Record<ExportFormat, { label: string; note: string }> = {
  bundle: { label: 'Stepback JSON', note: 'A bundle that any Stepback can import.' },
  native: { label: 'Native', note: 'The records as the agent wrote them.' },
  markdown: { label: 'Markdown', note: 'Every step as plain text.' },
  html: { label: 'HTML page', note: 'The conversation, for a colleague to read in a browser.' },
};

export function ExportDialog({
  sessionIds,
  checkpointId,
}: {
  sessionIds: string[];
  checkpointId: string | null;
}): ReactNode {
  const [scope, setScope] = useState<'step' | 'session'>('step');
  const [format, setFormat] = useState<ExportFormat>('bundle');
  const [redact, setRedact] = useState(false);
  const step = useApi('checkpoints.get', checkpointId ? { id: checkpointId } : null).data;
  const id = scope === 'step' && checkpointId ? checkpointId : sessionIds;
  const preview = useApi('exports.preview', { id, format }, { once: true });
  const several = sessionIds.length > 1;
  const save = useAction(async () => {
    // The preview may not have been ready, or the run may have gone on since.
    const announce = (text: string, secrets: SecretsFound): void => {
      if (!redact && secrets.count > 0)
        showToast({
          tone: 'warning',
          text: `${text}, with ${plural(secrets.count, 'likely secret')} not masked.`,
        });
      else if (hasSecretInId(secrets))
        showToast({ tone: 'warning', text: `${text}. A likely secret in a native id could not be masked.` });
      else showToast({ tone: 'success', text });
    };
    const { fileName } = await call('exports.plan', { id, format, redact });
    if (IN_BROWSER) {
      const { ended } = await downloadExport({ id, format, redact });
      ended.then(
        (secrets) => announce(`Sent ${fileName} to the browser`, secrets),
        (error: Error) =>
          showToast({ tone: 'error', text: `The download of ${fileName} failed. ${error.message}` }),
      );
      return closeDialog();
    }
    const path = await call('host.pickSavePath', { title: 'Export', suggestion: fileName });
    if (!path) return;
    const written = await call('exports.write', { id, format, redact, path });
    closeDialog();
    announce(`Exported ${plural(written.bytes, 'byte')} to ${written.path}`, written.secrets);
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
    <Dialog title={several ? `Export ${plural(sessionIds.length, 'session')}` : 'Export'} footer={footer}>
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
              disabled={several && option === 'native'}
              onChange={() => setFormat(option)}
            />
            <strong>{FORMATS[option].label}</strong>
            <span className="muted">
              {several && option === 'native' ? 'One session at a time.' : FORMATS[option].note}
            </span>
          </label>
        ))}
      </fieldset>
      <label className="export-redact row">
        <input type="checkbox" checked={redact} onChange={(event) => setRedact(event.target.checked)} />
        <strong>Mask secrets</strong>
        <span className="muted">API keys, tokens, private keys and passwords.</span>
      </label>
      {!preview.error && <SecretsPreview secrets={preview.data?.secrets} redact={redact} />}
      <Failure error={save.error ?? preview.error} />
    </Dialog>
  );
}
