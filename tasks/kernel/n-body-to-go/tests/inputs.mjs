export const seed = 4;

const poolSize = 16;

// Runs are short and softened, so that rounding in a faithful port stays far below the tolerance.
export function generate(random) {
  const thousandths = (low, high) => random.integer(low * 1000, high * 1000) / 1000;
  const vector = (reach) => random.list(3, () => thousandths(-reach, reach));
  const star = () => [thousandths(0.25, 2), ...vector(4), ...vector(0.5)];
  const dust = () => [0, ...vector(4), ...vector(0.5)];
  const resting = (mass, x) => [mass, x, 0, 0, 0, 0, 0];
  const sun = resting(1, 0);
  const planet = (radius) => {
    const speed = Math.round(1000 / Math.sqrt(radius)) / 1000;
    return [0.001, radius, 0, thousandths(-0.125, 0.125), 0, speed, 0];
  };

  const cluster = () => [random.list(32, star), 0.01, 4, 0.2];
  const orbits = () => [[sun, planet(thousandths(1, 1.5)), planet(thousandths(3, 4))], 0.02, 350, 0];
  const dustCloud = () => [[star(), ...random.list(30, dust)], 0.01, 45, 0.3];

  const mixed = () => [
    random.list(random.integer(1, 9), () => random.pick([star, star, dust])()),
    random.pick([0.001, 0.01, 0.03, -0.02]),
    random.integer(1, 30),
    thousandths(0.25, 1),
  ];

  return {
    style: 'call',
    tolerance: { rtol: 1e-9, atol: 1e-10 },
    probes: {
      'no-bodies': [
        [[], 0.1, 0, 0],
        [[], 0.1, 5, 0],
      ],
      'one-body': [[[star()], 0.5, 8, 0]],
      'no-steps': [
        [[star(), dust()], 0.1, 0, 0.1],
        [[sun, sun], 0.1, 0, 0],
      ],
      'zero-step-size': [[[star(), star()], 0, 3, 0.1]],
      'whole-numbers': [[[resting(2, -8), resting(3, 8)], 1, 2, 1]],
      'only-dust': [[[resting(0, 1), resting(0, 1), dust()], 0.1, 4, 0]],
      'softened-contact': [[[sun, sun], 0.1, 3, 0.5]],
      'extreme-scales': [
        [[resting(1e24, 0), [1, 1e9, 0, 0, 0, 3e7, 0]], 0.5, 10, 0],
        [[resting(1e-12, 0), resting(1e-12, 1e-3)], 0.5, 10, 0],
      ],
      mixed: random.list(50, mixed),
      large: [cluster(), orbits(), dustCloud()],
      collision: [
        [[sun, sun], 0.1, 1, 0],
        [[resting(1, 5), sun, resting(0, 0)], 0.1, 1, 0],
        [[[0, -1, 0, 0, 4, 0, 0], sun], 0.5, 2, 0],
      ],
      'negative-setting': [
        [[sun], 0.1, -1, 0],
        [[sun], 0.1, 1, -0.5],
        [[[]], 0.1, -1, -1],
      ],
      'bad-body': [[[]], [sun, [1, 2, 3]], [[...sun, 0]], [sun, resting(-1, 2)], [resting(-1, 2), []], [[-1]]].map(
        (bodies) => [bodies, 0.1, 1, 0.1],
      ),
    },
    workloads: {
      'star-cluster': random.list(poolSize, cluster),
      'long-orbits': random.list(poolSize, orbits),
      'dust-cloud': random.list(poolSize, dustCloud),
    },
  };
}
