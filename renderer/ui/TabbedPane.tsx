import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';

interface TabbedPaneProps {
  label: string;
  /** Each tab's content, by its name. */
  tabs: Record<string, ReactNode>;
  value: string;
  onChange: (name: string) => void;
}

export function TabbedPane({ label, tabs, value, onChange }: TabbedPaneProps): ReactNode {
  return (
    <Tabs.Root className="pane" value={value} onValueChange={onChange}>
      <Tabs.List className="tabs" aria-label={label}>
        {Object.keys(tabs).map((name) => (
          <Tabs.Trigger key={name} value={name}>
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {Object.entries(tabs).map(([name, content]) => (
        <Tabs.Content key={name} value={name} className="tab-panel">
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
