import { join } from 'node:path';
import type { TrialState } from '../contracts/index.ts';

/** The published runner makes one Harbor job of this name for each repeat. */
export const jobPath = join('jobs', 'check');

export function modelFolder(label: string | null): string {
  return label ? slug(label) : 'none';
}

export function taskPath({ agent, task }: TrialState): string {
  return join(modelFolder(agent.label), task.scale, task.name);
}

/** Harbor's form. Its random part comes from the trial's id, so every export gives the same name. */
export function trialName({ task, id }: TrialState): string {
  return `${slug(task.name)
    .slice(0, 32)
    .replace(/[_-]+$/, '')}__${id.slice(0, 7)}`;
}

/**
 * The `rep` numbers that a trial may take, best first. Where an earlier campaign has `rep1` to `rep3`, three more repeats
 * become `rep4` to `rep6`, in order, whichever ends first.
 */
export function* repNumbers({ repeat, repeats }: TrialState): Generator<number, never> {
  for (let rep = repeat; ; rep += repeats) yield rep;
}

function slug(text: string): string {
  return text.replace(/[^\p{L}\p{N}_-]/gu, '_');
}
