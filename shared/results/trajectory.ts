import { type AgentSetting, type Step, type StepOf, costUsdOf, usageOf } from '../contracts/index.ts';

interface Result {
  source_call_id: string;
  content: string;
  extra?: object;
}

interface TrajectoryStep {
  source: 'user' | 'agent';
  message: string;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: Result[] };
  [more: string]: unknown;
}

/** The Agent Trajectory Interchange Format. Its readers reject unknown keys and nulls; JSON drops what is undefined. */
export interface Trajectory {
  schema_version: 'ATIF-v1.7';
  session_id: string;
  agent: { name: string; version: string; model_name?: string };
  steps: TrajectoryStep[];
  final_metrics: object;
}

/** One agent step for each whole reply, with its tools' results. The totals count replies that broke off too. */
export function trajectoryOf(id: string, agent: AgentSetting, version: string, journal: Step[]): Trajectory {
  const steps: TrajectoryStep[] = [];
  const callers = new Map<string, TrajectoryStep>();
  for (const step of journal) {
    if (step.kind === 'tool-results') {
      for (const { id, content } of step.results) {
        (callers.get(id)!.observation ??= { results: [] }).results.push({ source_call_id: id, content });
      }
    } else if (step.kind !== 'model-call' || step.whole) {
      const made = { step_id: steps.length + 1, timestamp: new Date(step.at).toISOString(), ...stepOf(step, agent) };
      made.tool_calls?.forEach(({ tool_call_id }) => callers.set(tool_call_id, made));
      steps.push(made);
    }
  }
  const usage = usageOf(journal);
  return {
    schema_version: 'ATIF-v1.7',
    session_id: id,
    agent: { name: agent.name, version, model_name: agent.model ?? undefined },
    steps,
    final_metrics: {
      total_prompt_tokens: usage?.tokens.input,
      total_completion_tokens: usage?.tokens.output,
      total_cached_tokens: usage?.tokens.cached,
      total_cost_usd: costUsdOf(usage) ?? undefined,
      total_steps: steps.length,
    },
  };
}

function stepOf(step: StepOf<'prompt' | 'model-call' | 'command'>, agent: AgentSetting): TrajectoryStep {
  switch (step.kind) {
    case 'prompt':
      return { source: 'user', message: step.text, extra: { purpose: step.purpose } };
    case 'model-call':
      return replyStep(step, agent);
    case 'command':
      return commandStep(step);
  }
}

function replyStep(call: StepOf<'model-call'>, agent: AgentSetting): TrajectoryStep {
  const { tokens, toolCalls } = call;
  const calls = toolCalls.map((one) => ({ tool_call_id: one.id, function_name: one.name, arguments: one.arguments }));
  return {
    source: 'agent',
    model_name: call.model,
    reasoning_effort: agent.options.reasoning_effort,
    message: call.text,
    reasoning_content: call.reasoning || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
    llm_call_count: 1,
    metrics: {
      prompt_tokens: tokens.input,
      completion_tokens: tokens.output,
      cached_tokens: tokens.cached,
      cost_usd: call.costUsd ?? undefined,
    },
  };
}

function commandStep({ argv, output, ending }: StepOf<'command'>): TrajectoryStep {
  const extra = ending.kind === 'exited' ? { exit_code: ending.exitCode } : { timed_out: true };
  return {
    source: 'agent',
    message: '',
    llm_call_count: 0,
    tool_calls: [{ tool_call_id: 'run', function_name: 'run', arguments: { argv } }],
    observation: { results: [{ source_call_id: 'run', content: output, extra }] },
  };
}
