export const seed = 3;

const poolSize = 16;
const latin = [...'eeettaaooiinnsshrdlcumwfgypb'];
const awkward = [...'ab"\\/é\u0301ß字😀𝒳\u0001\u00a0\u2028'];

export function generate(random) {
  const letters = (length, alphabet) => random.list(length, () => random.pick(alphabet)).join('');
  const word = (alphabet = latin) => letters(random.integer(1, 8), alphabet);
  const prose = (words, alphabet) => random.list(words, () => word(alphabet)).join(' ');
  const anyAlphabet = () => random.pick([latin, awkward, [...'ab']]);

  function revise(text, edits) {
    const characters = [...text];
    for (let edit = 0; edit < edits; edit++) {
      const inserted = letters(random.integer(0, 2), latin);
      characters.splice(random.integer(0, characters.length), random.integer(0, 2), ...inserted);
    }
    return characters.join('');
  }

  const revision = (text, edits) => ['distance', text, revise(text, edits)];
  const twoDrafts = () => revision(prose(120), 60);
  const longParagraph = () => ['wrap', prose(400), 100];
  const geneRepeat = () => ['longestRepeat', letters(1250, [...'ACGT'])];

  return {
    style: 'call',
    probes: {
      'distance-edge': [
        ['', ''],
        ['', 'abc'],
        ['abc', ''],
        ['same', 'same'],
        ['ab', 'ba'],
        ['😀', '😁'],
        ['é', 'e\u0301'],
      ].map((texts) => ['distance', ...texts]),
      'distance-near': random.list(12, () =>
        revision(prose(random.integer(1, 20), anyAlphabet()), random.integer(1, 9)),
      ),
      'distance-far': random.list(12, () => [
        'distance',
        ...random.list(2, () => prose(random.integer(1, 12), anyAlphabet())),
      ]),
      'distance-error': [[], ['a'], [1, 2], ['a', null], [['a'], 'a']].map((args) => ['distance', ...args]),

      'wrap-edge': [
        [''],
        [' \t\r\n'],
        ['a', 1],
        ['a b c', 1],
        ['aa bb cc', 5],
        ['  a\n\nb\tc\r\n', 1000],
        ['a\u00a0b\fc d', 5],
        ['😀😀 😀', 4],
      ].map((args) => ['wrap', ...args]),
      'wrap-default': random.list(3, () => ['wrap', prose(60)]),
      wrap: random.list(24, () => ['wrap', prose(random.integer(2, 50), anyAlphabet()), random.integer(8, 40)]),
      'wrap-error': [
        [],
        [7, 0],
        ['a', null],
        ['a', '9'],
        ['a', 2.5],
        ['a', 0],
        ['a', -1],
        ['a', 1001],
        ['ok "lông" longer', 4],
      ].map((args) => ['wrap', ...args]),

      'repeat-edge': ['', 'a', 'abc', 'aa', 'aaaaaa', 'banana', 'zz-aa', 'ab3ab2ab1', '😀😁', '😀x😀x'].map((text) => [
        'longestRepeat',
        text,
      ]),
      repeat: random.list(20, () => ['longestRepeat', letters(random.integer(2, 150), anyAlphabet())]),
      'repeat-error': [[], [false], [{ text: 'aa' }]].map((args) => ['longestRepeat', ...args]),

      'suggest-edge': [
        ['a', []],
        ['', ['bb', '', 'a']],
        ['cat', ['hat', 'bat', 'hat', 'cat', 'at']],
        ['a', ['b'], 1000],
      ].map((args) => ['suggest', ...args]),
      suggest: random.list(16, () => {
        const alphabet = anyAlphabet();
        return [
          'suggest',
          word(alphabet),
          random.list(random.integer(1, 40), () => word(alphabet)),
          random.integer(1, 8),
        ];
      }),
      'suggest-error': [[], ['a'], ['a', 'abc'], ['a', ['b', 3], 0], ['a', [], 0], ['a', ['b'], true]].map((args) => [
        'suggest',
        ...args,
      ]),

      'unknown-operation': [[], ['reverse', 'abc'], ['toString'], [3]],
      large: [twoDrafts(), longParagraph(), geneRepeat()],
    },
    workloads: {
      'compare-drafts': random.list(poolSize, twoDrafts),
      'wrap-paragraph': random.list(poolSize, longParagraph),
      'find-repeat': random.list(poolSize, geneRepeat),
    },
  };
}
