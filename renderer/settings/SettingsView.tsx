import type { ReactNode } from 'react';
import { useApi } from '../api/queries.ts';
import { CopyButton } from '../ui/Button.tsx';
import { RevealButton } from '../ui/RevealButton.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Loaded } from '../ui/States.tsx';
import { AgentSettings } from './AgentSettings.tsx';
import { setTheme, useTheme } from './theme.ts';

function Setting({
  title,
  note,
  children,
}: {
  title: string;
  note: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="row padded">
      <div className="grow">
        <h2>{title}</h2>
        <p className="muted prose">{note}</p>
      </div>
      {children}
    </section>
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
            <div className="page">
              <div className="card divided">
                <Setting title="Theme" note="Follow the system, or keep one look.">
                  <Segmented
                    label="Theme"
                    options={{ system: 'System', light: 'Light', dark: 'Dark' }}
                    value={theme}
                    onChange={setTheme}
                  />
                </Setting>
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
              <AgentSettings />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
