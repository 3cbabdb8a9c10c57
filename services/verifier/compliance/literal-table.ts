import type { SgNode } from '@ast-grep/napi';

/** Punctuation, numbers and one-line strings. Anything that could start a name or a comment ends the run. */
const literals = /(?:[\s[\]{}(),:.+-]|\d\w*|"(?:[^"\\\n]|\\.){0,1000}"(?!")|'[\w .,-]*'(?!')){1,1000}/y;

/** Makes a test for nodes of `text` that hold only literals. A generated table can have millions of children. */
export function literalTablesIn(text: string): (node: SgNode) => boolean {
  // The last run is kept, or nested tables would each scan it again.
  let run = { start: 0, end: 0 };
  return (node) => {
    const { start, end } = node.range();
    if (start.index < run.start || start.index >= run.end) {
      run = { start: start.index, end: start.index };
      literals.lastIndex = start.index;
      while (run.end < end.index && literals.test(text)) run.end = literals.lastIndex;
    }
    return run.end >= end.index;
  };
}
