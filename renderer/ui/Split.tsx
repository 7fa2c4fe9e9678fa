import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

/** A list beside its detail. The divider's place is remembered under `name`. */
export function Split({
  name,
  listSize = '38%',
  list,
  detail,
}: {
  name: string;
  listSize?: string;
  list: ReactNode;
  detail: ReactNode;
}): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: name, storage: localStorage });
  return (
    <Group className="scroll" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel id={`${name}-list`} defaultSize={listSize} minSize={240}>
        <div className="pane">{list}</div>
      </Panel>
      <Separator className="splitter" aria-label="Resize the list" />
      <Panel id={`${name}-detail`} minSize={380}>
        <div className="pane">{detail}</div>
      </Panel>
    </Group>
  );
}
