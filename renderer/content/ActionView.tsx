import { FilePen, FileText, Folder, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolAction } from '#shared/model/item.ts';
import { Clipped } from './Clipped.tsx';
import { Code, WholeCode } from './Code.tsx';
import { Diff } from './Diff.tsx';
import { Revealed } from './Revealed.tsx';

function PathLine({ icon: Icon, path }: { icon: LucideIcon; path: string }): ReactNode {
  return (
    <div className="path-line mono">
      <Icon />
      <span className="prose grow">
        <Revealed text={path} />
      </span>
    </div>
  );
}

/** What a tool call does. With `whole`, nothing is folded and nothing is invisible. */
export function ActionView({ action, whole = false }: { action: ToolAction; whole?: boolean }): ReactNode {
  const Source = whole ? WholeCode : Code;
  switch (action.type) {
    case 'shell':
      return (
        <div>
          <div className="command">
            <Source text={action.command} language="shell" />
          </div>
          {action.cwd && <PathLine icon={Folder} path={action.cwd} />}
        </div>
      );
    case 'script':
      return <Source text={action.code} language={action.language} />;
    case 'read':
      return <PathLine icon={FileText} path={action.path} />;
    case 'edit':
      return action.files.map(({ path, diff }, index) => (
        <div key={index}>
          <PathLine icon={FilePen} path={path} />
          {whole ? <Diff diff={diff} /> : <Clipped text={diff}>{(shown) => <Diff diff={shown} />}</Clipped>}
        </div>
      ));
  }
}
