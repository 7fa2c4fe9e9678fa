// Every view and dialog but the session list. It is most of the page's code, and is loaded after the first rows.
import type { ReactNode } from 'react';
import { AuditView } from '../audit/AuditView.tsx';
import { ShortcutSheet } from '../commands/ShortcutSheet.tsx';
import { ComparePicker } from '../debugging/ComparePicker.tsx';
import { CompareView } from '../debugging/CompareView.tsx';
import { ExportDialog } from '../exchange/ExportDialog.tsx';
import { ForkDialog } from '../forks/ForkDialog.tsx';
import { RemoveFolderDialog } from '../forks/RemoveFolderDialog.tsx';
import { InboxView } from '../inbox/InboxView.tsx';
import type { OpenDialog, Route } from '../navigation/navigation.ts';
import { ResumeCommandDialog } from '../resume/ResumeCommandDialog.tsx';
import { RunDialog } from '../resume/RunDialog.tsx';
import { ApplyForkDialog } from '../rewind/ApplyForkDialog.tsx';
import { RewindDialog } from '../rewind/RewindDialog.tsx';
import { UndoDialog } from '../rewind/UndoDialog.tsx';
import { RuleDialog } from '../rules/RuleDialog.tsx';
import { RuleFromCallDialog } from '../rules/RuleFromCallDialog.tsx';
import { RulesView } from '../rules/RulesView.tsx';
import { SearchView } from '../search/SearchView.tsx';
import { RestoreDialog } from '../session/RestoreDialog.tsx';
import { SessionView } from '../session/SessionView.tsx';
import { HookDialog } from '../settings/HookDialog.tsx';
import { SettingsView } from '../settings/SettingsView.tsx';
import { SetupView } from '../setup/SetupView.tsx';
import { SnapshotsDialog } from '../snapshots/SnapshotsDialog.tsx';
import { AddStoreDialog } from '../stores/AddStoreDialog.tsx';
import { DeleteDialog } from '../stores/DeleteDialog.tsx';
import { PairDialog } from '../stores/PairDialog.tsx';
import { RemoveExamplesDialog } from '../stores/RemoveExamplesDialog.tsx';
import { ServerDialog } from '../stores/ServerDialog.tsx';
import { StoresView } from '../stores/StoresView.tsx';
import { PricesDialog } from '../usage/PricesDialog.tsx';
import { UsageView } from '../usage/UsageView.tsx';
import { Palette } from './Palette.tsx';

/** Null for the session list, which does not wait for this file. */
export function viewFor(route: Route): ReactNode {
  switch (route.view) {
    case 'inbox':
      return <InboxView approvalId={'approvalId' in route ? route.approvalId : undefined} />;
    case 'sessions':
      return null;
    case 'session':
      return <SessionView id={route.id} checkpointId={route.checkpointId} />;
    case 'compare':
      return <CompareView left={route.left} right={route.right} />;
    case 'search':
      return <SearchView />;
    case 'usage':
      return <UsageView />;
    case 'rules':
      return <RulesView />;
    case 'audit':
      return <AuditView />;
    case 'stores':
      return <StoresView />;
    case 'settings':
      return <SettingsView />;
    case 'setup':
      return <SetupView />;
  }
}

export function dialogFor(dialog: OpenDialog): ReactNode {
  switch (dialog.type) {
    case 'palette':
      return <Palette />;
    case 'shortcuts':
      return <ShortcutSheet />;
    case 'compare':
      return <ComparePicker sessionId={dialog.sessionId} checkpointId={dialog.checkpointId} />;
    case 'add-store':
      return <AddStoreDialog />;
    case 'hook':
      return <HookDialog {...dialog} />;
    case 'prices':
      return <PricesDialog />;
    case 'pair':
      return <PairDialog storeId={dialog.storeId} />;
    case 'server':
      return <ServerDialog storeId={dialog.storeId} />;
    case 'resume-command':
      return <ResumeCommandDialog storeId={dialog.storeId} sessionId={dialog.sessionId} />;
    case 'run':
      return <RunDialog sessionId={dialog.sessionId} failure={dialog.failure} />;
    case 'fork':
      return <ForkDialog key={dialog.checkpointId} checkpointId={dialog.checkpointId} />;
    case 'export':
      return <ExportDialog sessionIds={[dialog.sessionId]} checkpointId={dialog.checkpointId} />;
    case 'rule':
      return <RuleDialog saved={dialog.rule} />;
    case 'rule-from-call':
      return <RuleFromCallDialog approvalId={dialog.approvalId} number={dialog.call} part={dialog.part} />;
    case 'delete':
      return <DeleteDialog target={dialog.target} />;
    case 'remove-examples':
      return <RemoveExamplesDialog />;
    case 'export-selection':
      return <ExportDialog sessionIds={dialog.sessionIds} checkpointId={null} />;
    case 'restore':
      return <RestoreDialog sessionId={dialog.sessionId} />;
    case 'snapshots':
      return <SnapshotsDialog folder={dialog.folder} />;
    case 'rewind':
      return <RewindDialog checkpointId={dialog.checkpointId} paths={dialog.paths} />;
    case 'undo-rewind':
      return <UndoDialog folder={dialog.folder} />;
    case 'apply-fork':
      return <ApplyForkDialog sessionId={dialog.sessionId} />;
    case 'remove-fork-folder':
      return <RemoveFolderDialog sessionId={dialog.sessionId} />;
  }
}
