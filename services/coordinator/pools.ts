import { type Advert, type Stage, type TrialState, platformOf, serviceOf } from '../../shared/contracts/index.ts';

/** The pool for a trial's next job, or null if no live worker can do it. */
export function choosePool(stage: Stage, trial: TrialState, adverts: readonly Advert[]): string | null {
  const able = adverts.filter((advert) => advert.stage === stage && canServe(advert, trial));
  const preferred = able.filter((advert) => matchesOtherGate(advert, trial, adverts));
  // Pools take turns in proportion to their slots.
  const slots = (preferred.length > 0 ? preferred : able).flatMap(({ pool, slots }) => Array<string>(slots).fill(pool));
  return slots.sort()[trial.key.number % slots.length] ?? null;
}

export function describeMissingWorker(stage: Stage, trial: TrialState): string {
  const need =
    stage === 'agent'
      ? `at site ${trial.sandbox?.site}`
      : `with ${needsDocker(stage, trial) ? 'Docker' : trial.task.languages.join(' and ')}`;
  return `waiting: no ${serviceOf[stage]} worker ${need} is running`;
}

function canServe({ stage, pool, capabilities }: Advert, trial: TrialState): boolean {
  if (stage === 'agent') return pool === trial.sandbox?.site;
  if (needsDocker(stage, trial)) return capabilities.sandboxes.includes('docker');
  return trial.task.languages.every((language) => language in capabilities.toolchains);
}

/** A container brings its own toolchains. */
function needsDocker(stage: Stage, { sandboxKind, grader }: TrialState): boolean {
  return stage === 'provision' ? sandboxKind === 'docker' : grader === 'task';
}

/** Timing refuses a candidate that was verified on other toolchains, so the two gates are kept on like hosts. */
function matchesOtherGate(advert: Advert, trial: TrialState, adverts: readonly Advert[]): boolean {
  const platform = ({ capabilities }: Advert): string => platformOf(capabilities, trial.task.languages);
  if (advert.stage === 'time') return platform(advert) === trial.verified?.platform;
  if (advert.stage !== 'verify') return true;
  return adverts.some((other) => other.stage === 'time' && platform(other) === platform(advert));
}
