import { ArrowLeft, ArrowUpDown, ChevronDown, ChevronUp, ListTree } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { describeDivergence } from '#shared/comparison-text.ts';
import type { Checkpoint } from '#shared/model/checkpoint.ts';
import type { Comparison } from '#shared/model/comparison.ts';
import { call } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useCommands } from '../commands/registry.ts';
import { FileChanges } from '../files/FileChanges.tsx';
import { go, showComparison, showSession } from '../navigation/navigation.ts';
import { Segmented } from '../ui/Segmented.tsx';
import { Split } from '../ui/Split.tsx';
import { Empty, Loaded, Loading } from '../ui/States.tsx';
import { TabbedPane } from '../ui/TabbedPane.tsx';
import { showError } from '../ui/toasts.ts';
import { AlignedList } from './AlignedList.tsx';
import type { Runs } from './compare-looks.ts';
import { LineageTree } from './LineageTree.tsx';
import { RowDetail } from './RowDetail.tsx';
import { Outcomes, SideLetter, ToolTotals, TotalsTable, type Scope } from './Totals.tsx';
import './compare.css';

function opener(step: Checkpoint | null | undefined): (() => void) | null {
  return step ? () => showSession(step.sessionId, step.id) : null;
}

function Families({ comparison: { left, right } }: { comparison: Comparison }): ReactNode {
  const [a, b] = [left.session.id, right.session.id];
  const [ofA, ofB] = [
    useApi('compare.family', { id: a, limit: 1 }).data,
    useApi('compare.family', { id: b, limit: 1 }).data,
  ];
  if (!ofA || !ofB) return <Loading />;
  if (ofA.total + ofB.total === 2)
    return <p className="muted">Neither run has a parent, a fork or a subagent.</p>;
  const tags = { [a]: 'A', [b]: a === b ? 'A and B' : 'B' };
  const ids = ofA.rows[0]?.id === ofB.rows[0]?.id ? [a] : [a, b];
  return ids.map((id) => <LineageTree key={id} sessionId={id} tags={tags} />);
}

function OpenComparison({ runs, comparison }: { runs: Runs; comparison: Comparison }): ReactNode {
  const { divergence, differences } = comparison;
  const [tab, setTab] = useState('Step');
  const [scope, setScope] = useState<Scope>('whole');
  const [{ onlyDifferences, place }, setList] = useState({
    onlyDifferences: false,
    place: divergence?.index ?? 0,
  });
  const select = (next: number): void => setList({ onlyDifferences, place: next });
  const row = useApi(
    'compare.steps',
    { ...runs, onlyDifferences, offset: place, limit: 1 },
    { keepPrevious: true },
  ).data?.rows[0];

  const jump = (backwards: boolean): void => {
    if (onlyDifferences) return select((place + differences + (backwards ? -1 : 1)) % differences);
    call('compare.nextDifference', { ...runs, index: place, backwards }).then(
      (next) => select(next ?? place),
      showError,
    );
  };
  const toggleFilter = (): void =>
    setList({ onlyDifferences: !onlyDifferences, place: onlyDifferences ? (row?.index ?? 0) : 0 });
  useCommands({
    'next-difference': divergence && (() => jump(false)),
    'previous-difference': divergence && (() => jump(true)),
    'only-differences': divergence && toggleFilter,
    'open-left': opener(row?.left),
    'open-right': opener(row?.right),
    swap: () => showComparison(runs.right, runs.left, 'replace'),
    'leave-comparison': () => go(-1),
  });

  const list = (
    <>
      <div className="aligned-head small">
        <span className="row">
          <SideLetter letter="A" />
          <label className="row muted figure">
            <input type="checkbox" checked={onlyDifferences} disabled={!divergence} onChange={toggleFilter} />
            Only differences
          </label>
        </span>
        <span className="row">
          <SideLetter letter="B" />
          <span className="grow" />
          <CommandButton id="previous-difference" icon={ChevronUp} disabled={!divergence} />
          <CommandButton id="next-difference" icon={ChevronDown} disabled={!divergence} />
        </span>
      </div>
      <AlignedList
        key={String(onlyDifferences)}
        runs={runs}
        onlyDifferences={onlyDifferences}
        divergence={divergence?.index}
        selected={place}
        onSelect={select}
      />
    </>
  );
  const padded = (content: ReactNode): ReactNode => (
    <div className="scroll padded stack loose">{content}</div>
  );
  const tabs = {
    Step: row ? (
      <RowDetail key={row.index} row={row} isDivergence={row.index === divergence?.index} />
    ) : (
      comparison.rows === 0 && <Empty icon={ListTree} title="No steps yet" />
    ),
    Files: (
      <>
        <p className="compare-files muted small">
          The changes that would turn the files of A into those of B.
        </p>
        <FileChanges of={runs} />
      </>
    ),
    Tools: padded(<ToolTotals comparison={comparison} scope={scope} />),
    Outcome: padded(<Outcomes comparison={comparison} />),
    Lineage: padded(<Families comparison={comparison} />),
  };
  const detail = <TabbedPane label="Comparison" tabs={tabs} value={tab} onChange={setTab} />;
  return (
    <>
      <header className="bar compare-head">
        <CommandButton id="leave-comparison" icon={ArrowLeft} />
        <h1>Compare</h1>
        <output className="grow truncate muted">{describeDivergence(comparison)}</output>
        <CommandButton id="swap" icon={ArrowUpDown} />
        <Segmented
          label="Totals of"
          options={{ whole: 'Whole runs', sinceDivergence: 'From the divergence' }}
          value={scope}
          onChange={setScope}
        />
      </header>
      <TotalsTable comparison={comparison} scope={scope} />
      <Split name="compare" listSize="52%" list={list} detail={detail} />
    </>
  );
}

export function CompareView({ left, right }: Runs): ReactNode {
  const summary = useApi('compare.summary', { left, right });
  // It opens on the divergence as it is now, not as it was last seen.
  if (!summary.isFetchedAfterMount) return <Loading />;
  return (
    <Loaded query={summary}>
      {(comparison) => <OpenComparison runs={{ left, right }} comparison={comparison} />}
    </Loaded>
  );
}
