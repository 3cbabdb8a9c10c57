import type { SgNode } from '@ast-grep/napi';
import { mostChildren } from './limits.ts';

export const kindOf = (node: SgNode | null | undefined): string => String(node?.kind() ?? '');

export const field = (node: SgNode | null | undefined, name: string): SgNode | null => node?.field(name) ?? null;

export const fields = (node: SgNode, name: string): SgNode[] =>
  bounded(node)
    .fieldChildren(name)
    .filter((child) => child.isNamed());

/** Named children, without comments. */
export const partsOf = (node: SgNode | null | undefined): SgNode[] =>
  node
    ? bounded(node)
        .namedChildren()
        .filter((child) => !kindOf(child).endsWith('comment'))
    : [];

/** All children, with keywords and punctuation. */
export const tokensOf = (node: SgNode): SgNode[] => bounded(node).children();

function bounded(node: SgNode): SgNode {
  if (node.child(mostChildren)) throw new RangeError('too many children');
  return node;
}

export const hasToken = (node: SgNode, token: string): boolean => tokensOf(node).some((child) => child.is(token));

export const nameOf = (node: SgNode | null | undefined): string => plainly(node?.text() ?? '');

/** Text as a compiler reads a name: `\u0065val` and `ｅval` are both `eval`. */
export function plainly(text: string): string {
  return text
    .replace(
      /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\})/gi,
      (_, byte?: string, unit?: string, point?: string) =>
        String.fromCodePoint(parseInt(byte ?? unit ?? point ?? '', 16)),
    )
    .normalize('NFKC');
}
