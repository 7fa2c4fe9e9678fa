import { z } from 'zod';

export const CONDITION_KINDS = [
  'command', // One simple shell command, word by word.
  'path', // A glob.
  'text', // A string, where `*` stands for anything.
  'equals', // The pattern is JSON.
] as const;

const condition = z.strictObject({
  /** A key of the call's arguments, or empty for the arguments as a whole. */
  argument: z.string().max(1000),
  kind: z.enum(CONDITION_KINDS),
  pattern: z.string().min(1).max(100_000),
});

export const ruleDraft = z.strictObject({
  effect: z.enum(['allow', 'deny']),
  /** The tool's name, where `*` stands for anything. */
  tool: z.string().min(1).max(1000),
  /** All must hold. An argument that none names may be anything. */
  conditions: z.array(condition).max(100),
  scope: z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('session'), sessionId: z.string().min(1) }),
    z.strictObject({ type: z.literal('project'), project: z.string().min(1) }),
    z.strictObject({ type: z.literal('everything') }),
  ]),
  /** What the agent is told when the rule denies. */
  reason: z.string().max(10_000).optional(),
});

export type Condition = z.infer<typeof condition>;
export type RuleDraft = z.infer<typeof ruleDraft>;

export interface Rule extends RuleDraft {
  id: string;
  createdAt: number;
  /** How many approvals it has decided. */
  uses: number;
}

export const CONDITION_VERBS: Record<Condition['kind'], string> = {
  command: 'runs',
  path: 'is a path matching',
  text: 'matches',
  equals: 'equals',
};

export function describeRule({ effect, tool, conditions, scope }: RuleDraft): string {
  const tests = conditions.map(
    ({ argument, kind, pattern }) => `${argument || 'the input'} ${CONDITION_VERBS[kind]} \`${pattern}\``,
  );
  const place =
    scope.type === 'everything'
      ? 'everywhere'
      : `in ${scope.type === 'session' ? `session ${scope.sessionId}` : scope.project}`;
  return `${effect === 'allow' ? 'Allow' : 'Deny'} ${tool}${tests.length > 0 ? ` when ${tests.join(' and ')},` : ''} ${place}`;
}
