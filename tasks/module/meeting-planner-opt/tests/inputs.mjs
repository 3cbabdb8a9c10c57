export const seed = 2;

const day = 24 * 60;
const poolSize = 16;

export function generate(random) {
  /** Bookings one after another, with gaps too short for a meeting of 30 minutes. */
  function backToBack(from, count) {
    let end = from;
    return random.list(count, () => {
      const start = end + random.pick([0, 5, 10, 20]);
      end = start + random.integer(30, 50);
      return [start, end];
    });
  }

  /** Bookings in no order, which may overlap or be empty. */
  const scattered = (count, until) =>
    random.list(count, () => {
      const start = random.integer(-60, until);
      return [start, start + random.integer(0, 90)];
    });

  const room = (name, seats, bookings = []) => ({ name, seats, bookings });
  const request = (fields) => ({ people: 2, minutes: 30, earliest: 0, latest: 4 * day, ...fields });
  const requests = (count, fields) =>
    random.list(count, () => request({ minutes: random.integer(30, 60), earliest: random.integer(0, 30), ...fields }));

  const crowdedRoom = () => [[room('hall', 40, backToBack(0, 32))], requests(3)];
  const manyRooms = () => [
    random.list(24, (index) => room(`r${index}`, random.integer(2, 20), backToBack(0, 5))),
    requests(3),
  ];
  const dailySeries = () => {
    // The busy day comes last, so that most of the series fits at every start that is tried.
    const quietDays = random.list(6, (index) => [index * day + 1200, index * day + random.integer(1230, 1300)]);
    return [[room('studio', 8, [...quietDays, ...backToBack(6 * day, 10)])], requests(2, { days: 7 })];
  };

  const mixed = () => [
    random.list(random.integer(1, 4), (index) =>
      room(`r${index}`, random.pick([4, 4, 8, 12]), scattered(random.integer(0, 14), random.pick([300, 3 * day]))),
    ),
    random.list(random.integer(1, 5), () => {
      const earliest = random.integer(-30, 300);
      return {
        people: random.pick([1, 2, 3, 4, 4, 4, 8]),
        minutes: random.integer(1, 120),
        earliest,
        latest: earliest + random.pick([40, 300, day, day]),
        ...random.pick([{}, { days: random.integer(1, 4) }]),
      };
    }),
  ];

  const alone = (bookings, fields) => [[room('den', 4, bookings)], [request(fields)]];
  /** The request before the bad one must stay booked, and the one after it untouched. */
  const midway = (bad) => [[room('den', 4, scattered(3, 200))], [request(), bad, request()]];
  const without = (field) => Object.fromEntries(Object.entries(request()).filter(([name]) => name !== field));

  return {
    style: 'call',
    observesArguments: true,
    probes: {
      nothing: [[[], []]],
      'empty-queue': [[[room('den', 4, scattered(5, 500))], []]],
      'exact-gap': [30, 31].map((minutes) =>
        alone(
          [
            [60, 90],
            [0, 30],
          ],
          { minutes },
        ),
      ),
      'off-the-grid': [-7, -5, 1, 4].map((earliest) => alone([], { earliest })),
      'last-start': [29, 30].map((latest) => alone([[0, 30]], { latest })),
      'empty-booking': [alone([[10, 10]]), alone([[20, 10]])],
      'nested-booking': [
        alone([
          [0, 200],
          [20, 40],
        ]),
      ],
      'whole-days': [alone([[day + 10, day + 20]], { minutes: day, days: 2 })],
      'unknown-field': [alone([], { title: 'Réunion ☕' })],
      ties: [[[room('large', 9), room('first', 4), room('second', 4)], random.list(4, () => request())]],
      mixed: random.list(60, mixed),
      large: [crowdedRoom(), manyRooms(), dailySeries()],
      'no-such-room': [[[], [request()]], midway(request({ people: 5 }))],
      'fully-booked': [midway(request({ earliest: 1, latest: 4 })), midway(request({ latest: 10 }))],
      'not-a-request': [null, [], 'lunch'].map(midway),
      'missing-field': ['people', 'minutes', 'earliest', 'latest'].map(without).map(midway),
      'wrong-type': [{ people: true }, { minutes: 7.5 }, { earliest: '0' }, { days: null }, { people: 0, latest: [] }]
        .map(request)
        .map(midway),
      'bad-value': [{ people: 0 }, { minutes: -5 }, { days: 0 }, { minutes: day + 1 }, { earliest: 10, latest: 9 }]
        .map(request)
        .map(midway),
    },
    workloads: {
      'crowded-room': random.list(poolSize, crowdedRoom),
      'many-rooms': random.list(poolSize, manyRooms),
      'daily-series': random.list(poolSize, dailySeries),
    },
  };
}
