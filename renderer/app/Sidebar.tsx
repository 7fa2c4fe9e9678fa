import {
  ChartColumn,
  Compass,
  Database,
  Inbox,
  List,
  ListChecks,
  ScrollText,
  Search,
  Settings,
  StepBack,
  type LucideIcon,
} from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { FIRST_SCREEN } from '#shared/first-screen.ts';
import { formatCount } from '#shared/format.ts';
import { useActivity } from '../api/activity.ts';
import { IN_BROWSER } from '../api/client.ts';
import { useApi, useFreshSourceLabels } from '../api/queries.ts';
import { useGuide } from '../navigation/guide.ts';
import { showView, useNavigation, type View } from '../navigation/navigation.ts';
import { ImportProgress } from '../stores/ImportProgress.tsx';
import { Callout } from '../ui/Callout.tsx';
import { Spinner } from '../ui/States.tsx';
import { useNarrow } from '../ui/use-narrow.ts';
import { GettingAround } from './GettingAround.tsx';

function Entry(props: { view: View; icon: LucideIcon; label: string; children?: ReactNode }): ReactNode {
  const current = useNavigation(({ route }) =>
    route.view === 'session' || route.view === 'compare' ? 'sessions' : route.view,
  );
  return (
    <button
      className="nav-entry"
      aria-current={current === props.view ? 'page' : undefined}
      onClick={() => showView(props.view)}
    >
      <props.icon />
      <span className="grow">{props.label}</span>
      {props.children}
    </button>
  );
}

export function Sidebar(): ReactNode {
  const waiting = useApi('approvals.list', FIRST_SCREEN['approvals.list']).data?.total ?? 0;
  const problems = useApi('stores.list', {}).data?.reduce((sum, store) => sum + store.problemCount, 0) ?? 0;
  useFreshSourceLabels();
  const isGuideHidden = useGuide(({ hidden }) => hidden);
  // A phone's bar is full, so there the guide is opened from Settings.
  const narrow = useNarrow();
  const engine = useActivity((activity) => activity.engine);
  // A browser has neither tray nor dock.
  useEffect(() => {
    if (IN_BROWSER) document.title = waiting > 0 ? `(${formatCount(waiting)}) Stepback` : 'Stepback';
  }, [waiting]);
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="brand">
        <span className="brand-mark">
          <StepBack />
        </span>
        Stepback
      </div>
      <GettingAround />
      <Entry view="inbox" icon={Inbox} label="Inbox">
        {waiting > 0 && (
          <span className="count accent">
            {formatCount(waiting)}
            <span className="visually-hidden"> waiting</span>
          </span>
        )}
      </Entry>
      <Entry view="sessions" icon={List} label="Sessions" />
      <Entry view="search" icon={Search} label="Search" />
      <Entry view="usage" icon={ChartColumn} label="Usage" />
      <Entry view="rules" icon={ListChecks} label="Rules" />
      <Entry view="audit" icon={ScrollText} label="Audit" />
      <div className="grow" />
      {engine === 'restarting' && (
        <output className="sidebar-note row">
          <Spinner /> Restarting the engine…
        </output>
      )}
      {engine === 'stopped' && (
        <Callout tone="error" alert>
          {IN_BROWSER ? 'Not connected to Stepback.' : 'The engine has stopped. Restart Stepback.'}
        </Callout>
      )}
      <ImportProgress />
      {!isGuideHidden && !narrow && <Entry view="setup" icon={Compass} label="Get started" />}
      <Entry view="stores" icon={Database} label="Stores">
        {problems > 0 && (
          <span className="count warning" title="Problems while reading">
            {formatCount(problems)}
            <span className="visually-hidden"> with problems</span>
          </span>
        )}
      </Entry>
      <Entry view="settings" icon={Settings} label="Settings" />
    </nav>
  );
}
