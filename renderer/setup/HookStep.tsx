import type { ReactNode } from 'react';
import type { AgentStatus } from '#shared/model/agent.ts';
import { useApi } from '../api/queries.ts';
import { openDialog, showView } from '../navigation/navigation.ts';
import { asksInInbox, describeSetUp } from '../stores/agent-set-up.ts';
import { Button } from '../ui/Button.tsx';
import { Sentences } from '../ui/Sentences.tsx';
import { SetupRow, SetupStatus, SetupStep, type SetupState } from './SetupStep.tsx';

function stateOf(agents: AgentStatus[]): SetupState {
  if (agents.length === 0) return 'needless';
  if (agents.some((agent) => !asksInInbox(agent) && (agent.hook.installed || agent.hook.problem)))
    return 'stuck';
  return agents.some(asksInInbox) ? 'done' : 'open';
}

function AgentRow(agent: AgentStatus): ReactNode {
  const { source, label, hook } = agent;
  const status = describeSetUp(agent) ?? hook.problem;
  return (
    <SetupRow
      name={label}
      detail={
        status ? (
          <Sentences text={status} />
        ) : (
          <>
            Adds the hook to <code>{hook.path}</code>
          </>
        )
      }
    >
      {status ? (
        <SetupStatus state={stateOf([agent])} />
      ) : (
        <Button
          aria-label={`Install the ${label} hook…`}
          onClick={() => openDialog({ type: 'hook', source, change: 'install' })}
        >
          Install…
        </Button>
      )}
    </SetupRow>
  );
}

export function HookStep(): ReactNode {
  const { data: agents, error } = useApi('agents.list', {});
  const added = useApi('stores.list', {}).data?.filter(({ example }) => !example);
  const found = useApi('stores.discover', {}).data;
  const stores = added && found && [...added, ...found];
  const inUse =
    stores &&
    agents?.filter(
      ({ source, hook, server }) =>
        hook.installed || server?.enabled || stores.some((store) => store.source === source),
    );
  return (
    <SetupStep
      title="Let agents ask in the inbox"
      state={inUse && stateOf(inUse)}
      error={error}
      about="A hook sends an agent’s permission prompts to Stepback while it is open. You see the lines that it adds to the agent’s settings before they are written."
    >
      {inUse?.length ? (
        <ul className="card divided plain-list" aria-label="Agents">
          {inUse.map((agent) => (
            <AgentRow key={agent.source} {...agent} />
          ))}
        </ul>
      ) : (
        <p>
          Only {agents?.map(({ label }) => label).join(' and ')} use a hook, and no run of theirs was found.
          You can install it later in{' '}
          <button className="link" onClick={() => showView('settings')}>
            Settings
          </button>
          .
        </p>
      )}
    </SetupStep>
  );
}
