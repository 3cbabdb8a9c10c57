import { createHash } from 'node:crypto';
import type { AgentSetting, CampaignRecord, Plan } from '../contracts/index.ts';

export type Identity = CampaignRecord['identity'];

export interface Matrix extends Pick<Plan, 'agents' | 'repeats' | 'sandbox' | 'grader'> {
  /** The `--ae` values that the command line spells out. Only a digest of them is kept. */
  literalVariables: Record<string, string>;
}

/** What decides a campaign's results. Limits and paths do not, so they may change when it is continued. */
export function identityOf(matrix: Matrix, taskDigests: [label: string, digest: string][]): Identity {
  const { agents } = matrix;
  const distinct = (of: (agent: AgentSetting) => unknown): string[] =>
    [...new Set(agents.map((agent) => JSON.stringify(of(agent))))].sort();
  const recipeOf = ({ name, options }: AgentSetting): unknown => [name, Object.entries(options).sort()];
  const settings = {
    '--agent': distinct(({ name }) => name),
    '--model': agents.map(({ model }) => model).sort(),
    '--ak': distinct(({ options }) => Object.entries(options).sort()),
    '--ae': [
      [...new Set(agents.flatMap(({ variables }) => variables))].sort(),
      Object.entries(matrix.literalVariables).sort(),
    ],
    '--agent-network': distinct(({ network }) => network),
    '--feedback-rounds': distinct(({ feedbackRounds }) => feedbackRounds),
    '--trial-budget-usd': distinct(({ trialBudgetUsd }) => trialBudgetUsd),
    // Which model has which agent and options, where they are not the same for all.
    'the matrix': distinct(recipeOf).length > 1 ? distinct((agent) => [agent.label, recipeOf(agent)]) : [],
    '--repeat': matrix.repeats,
    '--sandbox': matrix.sandbox,
    '--grader': matrix.grader,
  };
  const digestOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');
  return Object.fromEntries([
    ...Object.entries(settings).map(([flag, value]) => [flag, digestOf(value)] as const),
    ...taskDigests.map(([label, digest]) => [`task ${label}`, digest] as const),
  ]);
}

/** What differs, for a person. Null when nothing does. */
export function differenceBetween(a: Identity, b: Identity): string | null {
  const names = Object.keys({ ...a, ...b }).filter((name) => a[name] !== b[name]);
  const shown = 4;
  if (names.length === 0) return null;
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${names.length - shown} more` : '');
}
