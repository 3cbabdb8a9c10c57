const excerptLength = 2000;
const leadIn = 200;

export function excerpt(text: string): string {
  return text.length > excerptLength ? `${text.slice(0, excerptLength)}…` : text;
}

/** The parts of two texts that show where they first differ. */
export function excerptsOfDifference(expected: string, actual: string): { expected: string; actual: string } {
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same += 1;
  const cut = (text: string): string =>
    same < excerptLength - leadIn ? excerpt(text) : `…${excerpt(text.slice(same - leadIn))}`;
  return { expected: cut(expected), actual: cut(actual) };
}
