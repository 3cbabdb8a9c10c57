/** A planned point at which a gain may be declared. */
export interface Look {
  rounds: number;
  /** The chance of calling an unchanged program faster here. */
  risk: number;
  /** An early look also waits for a ratio that is worth reporting. This bounds its standard error. */
  largestError: number;
}

/** They share the 1% of false gains, with some held back because t is only close for a trimmed mean. */
const looks: Look[] = [
  { rounds: 4, risk: 0.0005, largestError: 0.007 },
  { rounds: 8, risk: 0.001, largestError: 0.015 },
  { rounds: 14, risk: 0.002, largestError: Infinity },
  { rounds: 24, risk: 0.002, largestError: Infinity },
  { rounds: 40, risk: 0.002, largestError: Infinity },
];

export const lastLook: Look = looks.at(-1)!;

/** The look that is due at this many rounds, or the next. */
export function lookAt(rounds: number): Look {
  return looks.find((look) => look.rounds >= rounds)!;
}
