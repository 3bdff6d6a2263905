/** The numbers that choose between strategies. Any values give a right program, so tests set them to reach each one. */
export interface Tuning {
  /** What a change of 1% in the estimated steps is worth, beside 1 for a change of 1% in bytes. */
  readonly stepShare: number;
  /** The bytes that a call adds, for the inliner. */
  readonly callBytes: number;
  /** The bytes that sharing an operation must save in all. */
  readonly leastSaving: number;
  /** From this many bytes up, by estimate, a program's hot array accesses spend bytes on making fewer trips. */
  readonly fastFrom: number;
  /** Past these, variables are spilled. */
  readonly mostLanes: number;
  readonly mostCells: number;
  /** Past this, arrays are pooled. */
  readonly mostArrays: number;
  /** Text is counted down from `~`, so that a greater byte wraps around. */
  readonly wraps: boolean;
}

export const FOR_SPEED: Tuning = {
  stepShare: 1,
  callBytes: 600,
  leastSaving: 600,
  fastFrom: 30_000,
  mostLanes: 32,
  mostCells: 200,
  mostArrays: 32,
  wraps: true,
};

export const FOR_SIZE: Tuning = {
  ...FOR_SPEED,
  stepShare: 0.05,
  leastSaving: 200,
  callBytes: 500,
  fastFrom: Number.POSITIVE_INFINITY,
};
