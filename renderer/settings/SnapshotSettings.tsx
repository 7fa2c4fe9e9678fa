import { useState, type ReactNode } from 'react';
import { formatBytes } from '#shared/format.ts';
import type { AgentStatus } from '#shared/model/agent.ts';
import { STILL_HELD, type ProjectSnapshots, type SnapshotsOverview } from '#shared/model/snapshot.ts';
import { useIsRefused } from '../api/access.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { openDialog } from '../navigation/navigation.ts';
import { NeedsFullAccess } from '../snapshots/NeedsFullAccess.tsx';
import { ActionButton } from '../stores/StoreButtons.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Switch } from '../ui/Switch.tsx';
import { showError, showToast } from '../ui/toasts.ts';
import { Setting } from './Setting.tsx';

const CAPS = [5e8, 1e9, 2e9, 5e9, 1e10, 2e10, 5e10];

function HookRow({ source, label, hook }: AgentStatus): ReactNode {
  const title = `${label} takes snapshots`;
  return (
    <Setting title={title} note="Its hook takes them, in the projects where snapshots are on.">
      <Switch
        label={title}
        checked={hook.snapshots}
        onChange={(on) =>
          openDialog({ type: 'hook', source, change: on ? 'install' : 'uninstall', part: 'snapshots' })
        }
      />
    </Setting>
  );
}

function CapRow({ bytes, capBytes }: SnapshotsOverview): ReactNode {
  const [picked, setPicked] = useState<number | null>(null);
  const apply = (cap: number): Promise<unknown> =>
    call('snapshots.setCap', { bytes: cap }).then(() => setPicked(null));
  return (
    <Setting
      title="Disk cap"
      note={`Snapshots take ${formatBytes(bytes)}. Over the cap, the oldest are removed.`}
    >
      {picked !== null && picked !== capBytes && (
        <ActionButton variant={picked < bytes ? 'danger' : undefined} action={() => apply(picked)}>
          {picked < bytes ? 'Apply and remove the oldest' : 'Apply'}
        </ActionButton>
      )}
      <select
        className="input"
        aria-label="Disk cap"
        value={picked ?? capBytes}
        onChange={({ target }) => setPicked(Number(target.value))}
      >
        {[...new Set([...CAPS, capBytes])]
          .sort((left, right) => left - right)
          .map((cap) => (
            <option key={cap} value={cap}>
              {formatBytes(cap)}
            </option>
          ))}
      </select>
    </Setting>
  );
}

function ProjectRow({ project, on, bytes }: ProjectSnapshots): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const turnOff = useAction(() => call('snapshots.set', { folder: project, on: false }).catch(showError));
  async function remove(): Promise<void> {
    const { projects } = await call('snapshots.delete', { folder: project });
    setAsking(false);
    if (projects.some((each) => each.project === project && each.bytes > 0))
      showToast({ tone: 'warning', text: STILL_HELD });
  }
  return (
    <li className="row padded">
      <span className="grow mono prose">{project}</span>
      {isAsking && (
        <ActionButton variant="danger" action={remove}>
          Delete them for good
        </ActionButton>
      )}
      {bytes > 0 && (
        <Button onClick={() => setAsking(!isAsking)}>{isAsking ? 'Keep' : 'Delete snapshots…'}</Button>
      )}
      <span className="disk-size figure">{formatBytes(bytes)}</span>
      <Switch
        label={`Snapshots of ${project}`}
        checked={on}
        onChange={(wanted) =>
          wanted ? openDialog({ type: 'snapshots', folder: project }) : turnOff.mutate()
        }
      />
    </li>
  );
}

function Projects({ projects }: SnapshotsOverview): ReactNode {
  const known = useApi('sessions.facets', {}).data?.project ?? [];
  const others = known.filter(({ value }) => !projects.some(({ project }) => project === value));
  const [picked, setPicked] = useState('');
  const folder = others.some(({ value }) => value === picked) ? picked : '';
  return (
    <ul className="card divided plain-list" aria-label="Projects with snapshots">
      {projects.map((each) => (
        <ProjectRow key={each.project} {...each} />
      ))}
      <li className="row padded">
        <p className="grow muted prose">Turn them on for one project.</p>
        <select
          className="input"
          aria-label="Project to snapshot"
          value={folder}
          onChange={({ target }) => setPicked(target.value)}
        >
          <option value="">Choose a project</option>
          {others.map(({ value }) => (
            <option key={value} value={value}>
              {value}
            </option>
          ))}
        </select>
        <Button disabled={folder === ''} onClick={() => openDialog({ type: 'snapshots', folder })}>
          Turn on…
        </Button>
      </li>
    </ul>
  );
}

export function SnapshotSettings(): ReactNode {
  const { data: overview, error } = useApi('snapshots.list', {});
  const agents = useApi('agents.list', {}).data;
  const isRefused = useIsRefused('snapshots.set');
  const setEvery = useAction((on: boolean) => call('snapshots.setEveryProject', { on }).catch(showError));
  return (
    <section className="stack tight" aria-label="Snapshots">
      <div>
        <h2 className="heading">Snapshots</h2>
        <p className="muted small prose">
          Copies of a project’s files at each step, for seeing what changed, forking with the files and
          rewinding. They are kept beside the library, and are in no backup or export.
        </p>
      </div>
      <Failure error={error} />
      {overview?.problem && <Callout tone="warning">{overview.problem}</Callout>}
      {isRefused && <NeedsFullAccess />}
      {overview && (
        <fieldset className="snapshot-settings stack tight" disabled={isRefused}>
          <div className="card divided">
            <Setting title="Every git project" note="Except those that you switch off below.">
              <Switch
                label="Snapshots of every git project"
                checked={setEvery.isPending ? setEvery.variables : overview.everyProject}
                disabled={setEvery.isPending}
                onChange={setEvery.mutate}
              />
            </Setting>
            {agents?.map((agent) => (
              <HookRow key={agent.source} {...agent} />
            ))}
            <CapRow {...overview} />
          </div>
          <Projects {...overview} />
        </fieldset>
      )}
    </section>
  );
}
