import { CirclePause, CirclePlay, GitFork, SendHorizontal, Square } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { exitText, hasFailed, type ProgramRun } from '#shared/model/resume.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { withoutTerminalCodes } from '#shared/terminal-text.ts';
import { useIsRefused } from '../api/access.ts';
import { call } from '../api/client.ts';
import { useAction, useApi, useSourceLabel } from '../api/queries.ts';
import { openDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Status } from '../ui/Status.tsx';
import { sendDraft, setDraft, useReplyDrafts } from './drafts.ts';
import { RouteNotes } from './RouteNotes.tsx';
import { useFocusWhenWanted, useTakesReplies } from './use-reply-command.ts';
import './reply.css';

/** Nothing tells the library when an idle terminal closes. */
const LOOK_AGAIN_MS = 2000;

interface ReplyProps {
  session: SessionDetail;
  onSent?: () => void;
}

/** A touch keyboard has no Shift+Enter, so there Enter breaks the line. */
function isSendKey({ key, shiftKey, ctrlKey, metaKey, altKey, nativeEvent }: KeyboardEvent): boolean {
  const isPlain = !(shiftKey || ctrlKey || metaKey || altKey || nativeEvent.isComposing);
  return key === 'Enter' && isPlain && !matchMedia('(pointer: coarse)').matches;
}

function lastLine({ output }: ProgramRun): string {
  return withoutTerminalCodes(output).trim().split('\n').at(-1)?.slice(0, 300) ?? '';
}

function ReplyForm({ session, onSent }: ReplyProps): ReactNode {
  const { id: sessionId, head } = session;
  const label = useSourceLabel()(session.source);
  const { data: plan, error, refetch } = useApi('resume.planReply', { sessionId });
  const run = useApi('resume.get', { sessionId }).data?.run;
  const isRunning = Boolean(run && run.state !== 'ended');
  const failed = run?.prompt && hasFailed(run) ? run : null;
  const text = useReplyDrafts((drafts) => drafts[sessionId]) ?? '';
  // It stays so, or the notes would close under a pointer that is on its way to a button.
  const [hadFocus, setHadFocus] = useState(false);
  const isInUse = hadFocus || text !== '';
  const [route, obstacle] = isRunning ? [] : [plan?.route, plan?.obstacle];

  const input = useRef<HTMLTextAreaElement>(null);
  useFocusWhenWanted(input);
  const send = useAction(async () => {
    // The button is about to go, and the next keys would then be commands.
    if (!matchMedia('(pointer: coarse)').matches) input.current?.focus();
    await sendDraft(sessionId, text, route?.toAccept ?? null);
    onSent?.();
  });
  const stop = useAction(() => call('resume.stop', { sessionId }));
  useEffect(() => {
    if (!obstacle || !hadFocus) return;
    const timer = setInterval(() => document.hasFocus() && void refetch(), LOOK_AGAIN_MS);
    return () => clearInterval(timer);
  }, [obstacle, hadFocus, refetch]);

  const canSend = Boolean(route) && text.trim() !== '' && !send.isPending;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) input.current?.blur();
    if (!isSendKey(event)) return;
    event.preventDefault();
    // A command is accepted by its button, and not by the key that ends a line.
    if (canSend && !route?.toAccept && !event.repeat) send.mutate();
  };
  const showRun = (): void => openDialog({ type: 'run', sessionId });
  const output = (
    <button type="button" className="link" onClick={showRun}>
      Show the output
    </button>
  );

  return (
    <form
      className="reply stack tight"
      aria-label="Reply"
      data-replies-to={sessionId}
      onSubmit={(event) => event.preventDefault()}
    >
      <div className="reply-notes stack tight">
        <Failure error={error ?? (obstacle ? null : send.error) ?? stop.error} />
        {failed && (
          <Callout tone="error" alert>
            {exitText(failed)}. {lastLine(failed)} {output}
          </Callout>
        )}
        {isInUse && route && <RouteNotes route={route} />}
        {isInUse && obstacle && <Callout tone="warning">{obstacle}</Callout>}
      </div>
      {run && (isRunning || run.stopped) && (
        <output className="row small">
          {isRunning ? (
            <Status label={run.stopped ? 'Stopping' : `${label} is at work`} icon={CirclePlay} tone="info" />
          ) : (
            <Status label="You stopped the last run" icon={CirclePause} tone="warning" />
          )}
          <span className="grow" />
          {output}
        </output>
      )}
      <div className="reply-line">
        <textarea
          ref={input}
          className="input"
          rows={1}
          aria-label={`Reply to ${label}`}
          placeholder={`Reply to ${label}…`}
          value={text}
          onChange={({ target }) => setDraft(sessionId, target.value)}
          onFocus={() => (setHadFocus(true), void refetch())}
          onKeyDown={onKeyDown}
        />
        {isInUse && obstacle && plan?.forkHelps && head && !session.obstacles.fork && (
          <Button icon={GitFork} onClick={() => openDialog({ type: 'fork', checkpointId: head.id })}>
            Fork instead…
          </Button>
        )}
        {isRunning ? (
          <Button key="stop" icon={Square} onClick={() => stop.mutate()}>
            Stop
          </Button>
        ) : (
          <Button
            key="send"
            variant="primary"
            icon={SendHorizontal}
            disabled={!canSend}
            onClick={() => send.mutate()}
          >
            {isInUse && route?.toAccept ? 'Accept and send' : 'Send'}
          </Button>
        )}
      </div>
    </form>
  );
}

export function ReplyBox({ session, onSent }: ReplyProps): ReactNode {
  const isRefused = useIsRefused('resume.reply');
  if (!useTakesReplies(session)) return null;
  if (!isRefused) return <ReplyForm key={session.id} session={session} onSent={onSent} />;
  return (
    <p className="reply muted small prose">
      To reply from this page, start it with <code>stepback serve --full-access</code>.
    </p>
  );
}
