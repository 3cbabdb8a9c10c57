import type { ToolResult } from '../../../shared/contracts/index.ts';
import type { Fault } from '../../../shared/errors/index.ts';
import type { Dialect, Reply } from './dialects/index.ts';
import type { ProviderName } from './providers.ts';

/** A call that the provider began to answer, and so may bill. */
export interface BilledCall extends Reply {
  provider: ProviderName;
  flavor: Dialect['flavor'];
  model: string;
  /** False if the reply broke off. */
  whole: boolean;
}

/** Whom a gateway answers to. It waits for each of these, so nothing is spent or delivered that is not on record. */
export interface Overseer {
  permits(model: string): Promise<boolean>;
  sawResults(results: ToolResult[]): Promise<void>;
  sawCall(call: BilledCall): Promise<void>;
  /** The provider has cost the agent this much time. */
  delayed(lostMs: number, why: string): Promise<void>;
  /** No call can succeed until a person acts. */
  pause(fault: Fault): Promise<void>;
}
