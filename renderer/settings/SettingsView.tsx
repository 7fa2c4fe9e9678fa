import type { ReactNode } from 'react';
import { IN_BROWSER } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { showView } from '../navigation/navigation.ts';
import { UndoList } from '../rewind/UndoList.tsx';
import { setAttention, useAttention } from '../ui/attention.ts';
import { Button, CopyButton } from '../ui/Button.tsx';
import { RevealButton } from '../ui/RevealButton.tsx';
import { Section } from '../ui/Section.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Loaded } from '../ui/States.tsx';
import { Switch } from '../ui/Switch.tsx';
import { AgentSettings } from './AgentSettings.tsx';
import { CommandLineSettings } from './CommandLineSettings.tsx';
import { LibrarySettings } from './LibrarySettings.tsx';
import { Setting } from './Setting.tsx';
import { SnapshotSettings } from './SnapshotSettings.tsx';
import { setTheme, useTheme } from './theme.ts';
import './settings.css';

function TurnSetting(): ReactNode {
  const { notify, notifyTurns } = useAttention();
  return (
    <Setting title="Finished turns" note="Also notify you when an agent finishes or fails.">
      <Switch
        label="Finished turns"
        checked={notify && notifyTurns}
        disabled={!notify}
        onChange={(on) => setAttention({ notifyTurns: on })}
      />
    </Setting>
  );
}

function AttentionSettings(): ReactNode {
  const { notify, keepInTray } = useAttention();
  return (
    <>
      <Setting title="Notifications" note="Notify you of a new request while you are in another window.">
        <Switch label="Notifications" checked={notify} onChange={(on) => setAttention({ notify: on })} />
      </Setting>
      <TurnSetting />
      <Setting
        title="Keep in the tray"
        note="Closing the window leaves Stepback running, so hooks keep waiting for you here."
      >
        <Switch
          label="Keep in the tray"
          checked={keepInTray}
          onChange={(on) => setAttention({ keepInTray: on })}
        />
      </Setting>
    </>
  );
}

export function SettingsView(): ReactNode {
  const { theme } = useTheme();
  const info = useApi('app.info', {}, { once: true });
  return (
    <>
      <header className="bar">
        <h1>Settings</h1>
      </header>
      <Loaded query={info}>
        {({ libraryPath, version }) => (
          <div className="scroll">
            <div className="settings page stack loose">
              <Section title="General">
                <div className="card divided">
                  <Setting
                    title="Get started"
                    note="A guide to adding runs, the hook, snapshots and a first approval."
                  >
                    <Button onClick={() => showView('setup')}>Open the guide</Button>
                  </Setting>
                  <Setting title="Theme" note="Follow the system, or keep one look.">
                    <Segmented
                      label="Theme"
                      options={{ system: 'System', light: 'Light', dark: 'Dark' }}
                      value={theme}
                      onChange={setTheme}
                    />
                  </Setting>
                  {IN_BROWSER ? <TurnSetting /> : <AttentionSettings />}
                  <Setting title="Library" note={<code>{libraryPath}</code>}>
                    <CopyButton text={libraryPath} what="the path" />
                    <RevealButton path={libraryPath} />
                  </Setting>
                  <Setting
                    title="Version"
                    note="Stepback needs no account, and your runs stay on this machine."
                  >
                    <span className="figure">{version}</span>
                  </Setting>
                </div>
              </Section>
              <CommandLineSettings />
              <AgentSettings />
              <SnapshotSettings />
              <UndoList />
              <LibrarySettings />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
