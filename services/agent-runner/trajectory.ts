import type { AgentEnding, AgentSetting } from '../../shared/contracts/index.ts';
import { packageVersion } from '../../shared/package/index.ts';

/** What an agent that is one command did. */
export interface Action {
  argv: string[];
  /** The end of its output. */
  output: string;
  ending: AgentEnding;
}

interface Step {
  step_id: number;
  source: 'user' | 'agent';
  message: string;
  llm_call_count?: number;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: { source_call_id: string; content: string; extra: object }[] };
}

/** The Agent Trajectory Interchange Format. Its readers reject unknown keys and nulls. */
export interface Trajectory {
  schema_version: 'ATIF-v1.7';
  session_id: string;
  agent: { name: string; version: string; model_name?: string };
  steps: Step[];
  final_metrics: { total_steps: number };
}

export function trajectoryOf(id: string, agent: AgentSetting, instruction: string, action: Action | null): Trajectory {
  const steps: Step[] = [{ step_id: 1, source: 'user', message: instruction }, ...(action ? [stepOf(action)] : [])];
  return {
    schema_version: 'ATIF-v1.7',
    session_id: id,
    agent: { name: agent.name, version: packageVersion, ...(agent.model && { model_name: agent.model }) },
    steps,
    final_metrics: { total_steps: steps.length },
  };
}

function stepOf({ argv, output, ending }: Action): Step {
  const extra = ending.kind === 'exited' ? { exit_code: ending.exitCode } : { timed_out: true };
  return {
    step_id: 2,
    source: 'agent',
    message: '',
    llm_call_count: 0,
    tool_calls: [{ tool_call_id: 'run', function_name: 'run', arguments: { argv } }],
    observation: { results: [{ source_call_id: 'run', content: output, extra }] },
  };
}
