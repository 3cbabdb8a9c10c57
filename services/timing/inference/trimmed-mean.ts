export interface Estimate {
  mean: number;
  standardError: number;
  degreesOfFreedom: number;
}

/** The share cut from each end. */
const trim = 0.2;

/**
 * The trimmed mean with its error from the winsorized variance, which follows Student's t (Tukey and McLaughlin 1963),
 * in the form that Yuen (1974) gives for the count that is really kept.
 */
export function trimmedMean(values: readonly number[]): Estimate {
  const sorted = values.toSorted((left, right) => left - right);
  const cut = Math.floor(trim * sorted.length);
  const kept = sorted.slice(cut, sorted.length - cut);
  const winsorized = sorted.map((value) => Math.min(Math.max(value, kept[0]!), kept.at(-1)!));
  const centre = meanOf(winsorized);
  const squares = winsorized.reduce((sum, value) => sum + (value - centre) ** 2, 0);
  return {
    mean: meanOf(kept),
    standardError: Math.sqrt(squares / (kept.length * (kept.length - 1))),
    degreesOfFreedom: kept.length - 1,
  };
}

function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
