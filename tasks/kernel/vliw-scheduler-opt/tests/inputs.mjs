export const seed = 1;

const poolSize = 4;

export function generate(random) {
  const word = () => random.integer(0, 2 ** 32 - 1);

  /** Builds a program. `emit` appends an instruction and returns its index. */
  function program(write) {
    const instructions = [];
    write((...instruction) => instructions.push(instruction) - 1);
    return [instructions];
  }

  /** Bound by the one multiplier. */
  const filter = (taps, outputs) =>
    program((emit) => {
      const weights = random.list(taps, () => emit('const', word()));
      for (let output = 0; output < outputs; output++) {
        let total = emit('const', 0);
        for (const [tap, weight] of weights.entries()) {
          total = emit('add', total, emit('mul', emit('load', output + tap), weight));
        }
        emit('store', 128 + output, total);
      }
    });

  /** Long chains of dependent operations, written one lane after another. */
  const hash = (lanes, rounds) =>
    program((emit) => {
      for (let lane = 0; lane < lanes; lane++) {
        let state = emit('load', lane);
        for (let round = 0; round < rounds; round++) {
          const mixed = emit('mul', state, emit('const', (word() | 1) >>> 0));
          state = emit(random.pick(['add', 'xor']), mixed, emit('rotate', mixed, random.integer(1, 31)));
        }
        emit('store', lane, state);
      }
    });

  /** Bound by memory, and every stage reads what the one before it stored. */
  const butterflies = (size) =>
    program((emit) => {
      const base = random.integer(0, 200);
      for (let span = 1; span < size; span *= 2) {
        for (let low = 0; low < size; low++) {
          if (low & span) continue;
          const left = emit('load', base + low);
          const right = emit('rotate', emit('load', base + low + span), random.integer(1, 31));
          emit('store', base + low, emit('add', left, right));
          emit('store', base + low + span, emit('sub', left, right));
        }
      }
    });

  /** With few addresses, loads and stores collide in every order. */
  const tangle = (length, addresses) =>
    program((emit) => {
      const address = () => random.integer(0, addresses - 1);
      const values = [emit('load', address())];
      const value = () => random.pick(values.slice(-6));
      const moves = [
        () => values.push(emit('load', address())),
        () => values.push(emit('const', word())),
        () => values.push(emit('rotate', value(), random.integer(0, 31))),
        () => values.push(emit(random.pick(['add', 'sub', 'xor', 'mul']), value(), value())),
        () => emit('store', address(), value()),
      ];
      for (let count = 0; count < length; count++) random.pick(moves)();
      emit(
        'store',
        255,
        values.reduce((total, next) => emit('add', total, next)),
      );
    });

  /** A store on the critical path, which is tempting to start before the many loads that must see the old word. */
  const overwrite = (readers) =>
    program((emit) => {
      for (let reader = 1; reader <= readers; reader++) emit('store', reader, emit('load', 0));
      emit('store', 0, emit('const', word()));
      const fresh = emit('load', 0);
      emit('store', 255, emit('mul', emit('mul', fresh, fresh), fresh));
    });

  const afterLoad = (...instructions) => [[['load', 0], ...instructions]];

  return {
    style: 'call',
    probes: {
      empty: [[[]]],
      'no-store': [afterLoad()],
      'largest-operands': [afterLoad(['const', 2 ** 32 - 1], ['mul', 0, 1], ['rotate', 2, 31], ['store', 255, 3])],
      'load-after-store': [afterLoad(['mul', 0, 0], ['store', 1, 1], ['load', 1], ['store', 2, 3])],
      'store-after-load': [afterLoad(['store', 1, 0], ['load', 1], ['const', 7], ['store', 1, 3], ['store', 2, 2])],
      'store-after-store': [afterLoad(['mul', 0, 0], ['store', 1, 1], ['const', 7], ['store', 1, 3])],
      'urgent-store': [5, 12].map(overwrite),
      'few-addresses': random.list(30, () => tangle(random.integer(5, 60), random.integer(1, 4))),
      'many-addresses': random.list(12, () => tangle(random.integer(20, 80), 64)),
      'small-filter': random.list(4, () => filter(random.integer(1, 5), random.integer(1, 5))),
      'small-hash': random.list(4, () => hash(random.integer(1, 4), random.integer(1, 5))),
      'small-butterflies': [2, 4, 8].map(butterflies),
      'not-a-program': [[null], ['load 0'], [{}]],
      'not-an-instruction': [afterLoad([]), afterLoad('add'), afterLoad([1, 2])],
      'unknown-operation': [afterLoad(['div', 0, 0]), afterLoad(['LOAD', 0])],
      'operand-count': [afterLoad(['add', 0]), afterLoad(['load', 0, 0]), afterLoad(['store'])],
      'bad-operand': [
        ['add', 0, 1],
        ['add', -1, 0],
        ['add', 0, false],
        ['load', 256],
        ['load', 1.5],
        ['const', 2 ** 32],
        ['rotate', 0, 32],
      ].map((instruction) => afterLoad(instruction)),
      'result-of-store': [afterLoad(['store', 0, 0], ['add', 0, 1])],
    },
    workloads: {
      'fir-filter': random.list(poolSize, () => filter(random.integer(6, 9), random.integer(8, 12))),
      'hash-lanes': random.list(poolSize, () => hash(random.integer(5, 8), random.integer(6, 10))),
      'in-place-butterflies': random.list(poolSize, () => butterflies(16)),
    },
  };
}
