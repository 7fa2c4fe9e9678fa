import { asArray, asObject, asString, type Json } from '#shared/json.ts';
import {
  suggestionChosen,
  type Decision,
  type FormQuestion,
  type RequestedCall,
} from '#shared/model/approval.ts';
import type { Hook } from '../asking.ts';
import { allow, deny, permissionSettings, readPermissionRequest, titleIn } from '../kit/permission-hook.ts';
import { snapshotSettings } from '../kit/snapshot-events.ts';
import { actionOf, isShell } from './actions.ts';
import { userSettingsFile } from './settings-files.ts';
import { refOf } from './ref.ts';
import { snapshotHook } from './snapshots.ts';
import { suggestionsIn } from './suggestions.ts';

function questionOf(value: Json): FormQuestion {
  const { question, header, multiSelect, options } = asObject(value);
  return {
    question: asString(question) ?? '',
    header: asString(header),
    multiple: multiSelect === true,
    options: asArray(options)
      .map(asObject)
      .map(({ label, description }) => ({
        label: asString(label) ?? '',
        description: asString(description),
      })),
  };
}

function labelsOf(tool: string): string[] | undefined {
  if (isShell(tool)) return ['description', 'timeout'];
  return tool === 'Agent' || tool === 'Task' ? ['description'] : undefined;
}

function callOf(name: string, input: Json): RequestedCall {
  const call = { name, arguments: input, labels: labelsOf(name) };
  const { plan, questions } = asObject(input);
  if (name === 'ExitPlanMode')
    return {
      ...call,
      form: { type: 'plan', markdown: asString(plan) ?? '' },
      choices: ['approve', 'reject'],
    };
  if (name === 'AskUserQuestion') {
    const form = { type: 'questions', questions: asArray(questions).map(questionOf) } as const;
    return { ...call, form, choices: ['choose', 'reject'] };
  }
  return { ...call, action: actionOf(name, input), choices: ['approve', 'edit', 'reject', 'abort'] };
}

/** Claude Code takes answers by their question's text, and several choices as one string. */
function withAnswers({ arguments: input, form }: RequestedCall, chosen: string[][]): Json {
  const questions = form?.type === 'questions' ? form.questions : [];
  const answers = questions.map(({ question }, index) => [question, chosen[index]?.join(', ') ?? '']);
  return { ...asObject(input), answers: Object.fromEntries(answers) };
}

function reply(call: RequestedCall, decision: Decision): Json {
  switch (decision.type) {
    case 'approve': {
      const chosen = suggestionChosen(call, decision);
      // A tool that talks to the person takes no bare allow.
      return allow(call.form && call.arguments, chosen && { updatedPermissions: [chosen.native] });
    }
    case 'edit':
      return allow(decision.arguments);
    case 'choose':
      return allow(withAnswers(call, decision.answers));
    case 'abort':
      return deny(decision, { interrupt: true });
    default:
      return deny(decision);
  }
}

export const hook: Hook = {
  ...permissionSettings,
  snapshots: snapshotSettings(snapshotHook.events, [
    'A Claude Code that is already running may need a restart before it takes snapshots.',
  ]),
  settingsFile: userSettingsFile,
  obstacleIn: (settings) =>
    asObject(settings).disableAllHooks === true
      ? 'Claude Code runs no hook while `disableAllHooks` is set in this file.'
      : null,
  read(value) {
    const { session, agent = null, cwd, tool, input } = readPermissionRequest(value);
    return {
      session: refOf({ session, agent }),
      title: titleIn(agent ? 'A Claude Code subagent' : 'Claude Code', cwd),
      cwd,
      call: callOf(tool, input),
    };
  },
  suggestionsIn,
  askedAs: (recorded) => callOf(recorded.name, recorded.arguments),
  reply,
  notes: [
    'The inbox gets only what Claude Code would ask in its terminal. A new install starts in auto mode, which seldom asks. To be asked more often, start it with `claude --permission-mode manual`.',
    'The terminal shows its own prompt too, and the first answer wins.',
  ],
};
