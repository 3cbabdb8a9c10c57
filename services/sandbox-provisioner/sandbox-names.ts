import type { TrialKey } from '../../shared/contracts/index.ts';

/** Who made a sandbox. The fence keeps a worker that was taken over from replacing its successor's. */
export interface SandboxOrigin {
  trial: TrialKey;
  fence: number;
}

export function sandboxId({ trial, fence }: SandboxOrigin): string {
  return `${trial.campaign}-${trial.number}-${fence}`;
}

/** Null for a name that we did not give. */
export function originOf(id: string): SandboxOrigin | null {
  const [, campaign, number, fence] = /^([\w-]+)-(\d+)-(\d+)$/.exec(id) ?? [];
  return campaign ? { trial: { campaign, number: Number(number) }, fence: Number(fence) } : null;
}
