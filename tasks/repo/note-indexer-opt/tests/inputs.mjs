export const seed = 5;

export function generate(random) {
  const syllable = () => random.pick([...'bdfgklmnprstvz']) + random.pick([...'aeiou']);
  const vocabulary = (size) => random.list(size, () => random.list(random.integer(2, 4), syllable).join(''));
  const draw = (count, words) => random.list(count, () => random.pick(words));
  const text = (words) => words.map((word) => word + random.pick([' ', ' ', ' ', ', ', '.\n'])).join('');
  const folder = (notes) => Object.fromEntries(notes.map((words, index) => [`notes/${index}.txt`, text(words)]));

  function misspell(word) {
    const at = random.integer(0, word.length - 1);
    const [removed, inserted] = random.pick([
      [1, ''],
      [0, 'x'],
      [1, 'y'],
      [2, 'q'],
    ]);
    return word.slice(0, at) + inserted + word.slice(at + removed);
  }

  const withTypos = (words, count) => [...words, ...draw(count, words).map(misspell)];

  function archive(notes, length, vocabularySize) {
    const words = vocabulary(vocabularySize);
    return folder(random.list(notes, () => draw(length, words)));
  }

  function drafts(notes, length) {
    const words = vocabulary(400);
    const originals = random.list(3, () => draw(length, words));
    const redraft = (original) => original.map((word) => (random.integer(1, 14) === 1 ? random.pick(words) : word));
    return folder(random.list(notes, () => redraft(random.pick(originals))));
  }

  function hastyNotes(notes, vocabularySize, typosPerNote) {
    const words = vocabulary(vocabularySize);
    return folder(random.list(notes, () => withTypos(draw(vocabularySize, words), typosPerNote)));
  }

  const desk = {
    'notes/garden.md':
      '# Garden\nPlant the beans in May. Water the beans daily; the beans climb.\nOne baens, one bean.\n',
    'notes/kitchen/soup.txt': 'Soak the beans overnight.\r\nCafé crème, CAFÉ noir, café_au_lait, cafè 42 times.',
    'notes/kitchen/soup copy.txt': 'Soak the beans overnight. Café crème, CAFÉ noir, then serve.\n',
    'notes/ties.txt': 'cart cart cart card card card carx part part part part pard pard pard parx parr parr cat',
    'notes/empty.txt': '',
    'notes/short.md': 'two words',
    'notes/skipped.log': 'beans beans beans',
    'notes/.trash/old.txt': 'beans forgotten',
    'other/photo.log': 'no notes here',
    'broken/good.txt': 'readable',
    'broken/latin1.txt': Buffer.from('café', 'latin1'),
    'damaged.idx': 'notes index 1\na.txt\n\nbeans 0:many\n',
    'cut.idx': 'notes index 1\na.txt\n',
  };

  const step = (line, fields) => ({ argv: ['{PROGRAM}', ...line.split(' ').filter(Boolean)], ...fields });
  const on = (fixture, ...lines) => ({ fixture, steps: lines.map((line) => step(line)) });
  const atDesk = (line) => on('desk', line);

  const shelves = random.list(3, (index) => {
    const words = vocabulary(12);
    const files = { ...drafts(9, 40), ...folder(random.list(3, () => withTypos(draw(40, words), 6))) };
    return { name: `shelf-${index + 1}`, files, words };
  });
  const onShelf = ({ name, words }) => [
    on(name, 'index notes shelf.idx', `search shelf.idx ${draw(2, words).join(' ')}`),
    on(name, `duplicates notes ${random.integer(1, 40)}`),
    on(name, 'typos notes'),
  ];

  return {
    style: 'process',
    fixtures: {
      desk,
      ...Object.fromEntries(shelves.map(({ name, files }) => [name, files])),
      archive: archive(38, 250, 1500),
      drafts: drafts(18, 250),
      hasty: hastyNotes(6, 160, 28),
    },
    probes: {
      help: [on(null, '--help')],
      'index-then-search': [
        on(
          'desk',
          'index notes all.idx',
          'search all.idx beans',
          'search all.idx CAFÉ the the',
          'search all.idx forgotten',
        ),
      ],
      'index-again': [on('desk', 'index notes out/a.idx', 'index notes/kitchen out/a.idx', 'search out/a.idx beans')],
      'query-on-stdin': [
        {
          fixture: 'desk',
          steps: [step('index . ../all.idx', { cwd: 'notes' }), step('search all.idx', { stdin: 'Soak,\nbeans!\n' })],
        },
      ],
      duplicates: ['duplicates notes', 'duplicates notes 0', 'duplicates notes 100'].map(atDesk),
      typos: ['typos notes', 'typos notes/kitchen'].map(atDesk),
      generated: shelves.flatMap(onShelf),
      'bad-usage': [
        '',
        'tidy',
        'index notes',
        'typos a b',
        'duplicates notes 101',
        'duplicates notes ٥',
        'search a.idx ?',
      ].map((line) => on(null, line)),
      'bad-notes': ['typos missing', 'duplicates other', 'index broken a.idx'].map(atDesk),
      'bad-index': [
        'index notes other',
        'search none.idx a',
        'search notes/short.md a',
        'search damaged.idx a',
        'search cut.idx a',
      ].map(atDesk),
    },
    workloads: {
      'index-archive': on('archive', 'index notes archive.idx'),
      'compare-drafts': on('drafts', 'duplicates notes 30'),
      'find-typos': on('hasty', 'typos notes'),
    },
  };
}
