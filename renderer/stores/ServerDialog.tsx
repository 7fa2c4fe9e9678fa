import { useId, type ReactNode } from 'react';
import { useIsRefused } from '../api/access.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ImportProgress } from './ImportProgress.tsx';
import { ServerFields, serverValues } from './ServerFields.tsx';

export function ServerDialog({ storeId }: { storeId: string }): ReactNode {
  const formId = useId();
  const { path = '', server } = useApi('stores.list', {}).data?.find(({ id }) => id === storeId) ?? {};
  const isRefused = useIsRefused('stores.configure');
  const save = useAction(async (form: HTMLFormElement) => {
    const { credential, days } = serverValues(form);
    const allowRules = new FormData(form).has('allowRules');
    // Turning allow rules off never waits for the server. All else is saved only if it takes the credential.
    if (!allowRules) await call('stores.configure', { id: storeId, allowRules });
    const report = credential ? await call('stores.add', { paths: [path], credential }) : null;
    if (report?.unreadable.length) throw new Error(report.problems.map(({ message }) => message).join(' '));
    await call('stores.configure', { id: storeId, days, allowRules });
    closeDialog();
  });
  if (!server) return null;
  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" disabled={isRefused || save.isPending}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title="Store settings" footer={footer}>
      <p className="mono muted prose">{path}</p>
      {isRefused && (
        <Callout tone="neutral">
          This page may not change these settings. Run <code>stepback configure {storeId}</code> on the
          machine that serves it, or serve again with <code>--full-access</code>.
        </Callout>
      )}
      <form
        id={formId}
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(event.currentTarget);
        }}
      >
        <fieldset className="stack" disabled={isRefused}>
          <ServerFields url={path} days={server.days} hasCredential={server.hasCredential} />
          <label className="row">
            <input type="checkbox" name="allowRules" defaultChecked={server.allowRules} />
            <strong>Let allow rules approve calls in this store</strong>
          </label>
          <p className="muted small">
            Leave this off for production. It covers what is asked from now on. Deny rules always apply.
          </p>
        </fieldset>
      </form>
      {save.isPending && <ImportProgress />}
      <Failure error={save.error} />
    </Dialog>
  );
}
