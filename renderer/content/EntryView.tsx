import { Cog, Sparkles, User } from 'lucide-react';
import type { ReactNode } from 'react';
import { inWords } from '#shared/in-words.ts';
import { itemLabel } from '#shared/item-text.ts';
import type { EventItem, MessageItem } from '#shared/model/item.ts';
import { CopyButton } from '../ui/Button.tsx';
import { TONE_ICONS } from '../ui/Callout.tsx';
import { Fold } from '../ui/Fold.tsx';
import { Code } from './Code.tsx';
import type { StepEntry } from '#shared/conversation/entries.ts';
import { JsonTree } from './JsonTree.tsx';
import { Markdown } from './Markdown.tsx';
import { MessageText } from './MessageText.tsx';
import { FoldedValue, ToolUseView, type ToolLinks } from './ToolUseView.tsx';
import './items.css';

const PREVIEW_LENGTH = 200;
const ROLES = {
  system: { label: 'System', icon: Cog },
  user: { label: 'User', icon: User },
  assistant: { label: 'Assistant', icon: Sparkles },
};

function MessageView({ message }: { message: MessageItem }): ReactNode {
  const { role, text, author, injected } = message;
  const { label, icon: Icon } = ROLES[role];
  const body = <MessageText message={message} />;
  if (injected || role === 'system') {
    return (
      <Fold label={itemLabel(message)} preview={inWords(text, PREVIEW_LENGTH)} holds={text}>
        {body}
      </Fold>
    );
  }
  return (
    <article className={`message ${role}`} aria-label={`${label} message`}>
      <div className="row small">
        <Icon className="muted" />
        <strong>{label}</strong>
        <span className="muted grow truncate">{author}</span>
        <CopyButton text={text} what="the message" />
      </div>
      {body}
    </article>
  );
}

function EventView({ event: { name, level, text, data } }: { event: EventItem }): ReactNode {
  const Icon = TONE_ICONS[level];
  const label = (
    <span className={`status ${level === 'info' ? 'neutral' : level}`}>
      <Icon /> {name}
    </span>
  );
  if (!text && data === undefined) return <div className="bare-event">{label}</div>;
  return (
    <Fold
      label={label}
      preview={inWords(text ?? '', PREVIEW_LENGTH)}
      holds={[text, data]}
      startsOpen={level !== 'info'}
    >
      <div className="well divided">
        {text && (
          <div>
            <Code text={text} />
            {data !== undefined && <FoldedValue label="Data" value={data} />}
          </div>
        )}
        {!text && data !== undefined && <JsonTree value={data} openDepth={1} />}
      </div>
    </Fold>
  );
}

export function EntryView({ entry, links }: { entry: StepEntry; links?: ToolLinks }): ReactNode {
  switch (entry.kind) {
    case 'message':
      return <MessageView message={entry} />;
    case 'reasoning':
      return (
        <Fold label="Reasoning" preview={inWords(entry.text, PREVIEW_LENGTH)} holds={entry.text}>
          <Markdown text={entry.text || 'The text of this reasoning was not recorded.'} />
        </Fold>
      );
    case 'event':
      return <EventView event={entry} />;
    case 'tool-use':
      return <ToolUseView use={entry} links={links} />;
  }
}
