import type { SgNode } from '@ast-grep/napi';
import { literalTablesIn } from './literal-table.ts';
import { type Name, Outline, type Scope, Value } from './outline.ts';
import type { Pacer } from './pacing.ts';
import { type Grammar, parse } from './parser.ts';

/**
 * A recursive descent that keeps its stack on the heap, since a submission chooses how deep it nests.
 * Yielding a node with its scope, or another walk, gives back the value that it stands for.
 */
export type Walk = Generator<Walk | readonly [SgNode | null | undefined, Scope], Value | void, Value | undefined>;

export type Handler = (node: SgNode, scope: Scope) => Walk | Value | void;

/** How one language writes its imports and names. */
export interface Syntax {
  grammarOf(path: string): Grammar;
  /** Every qualified name that a prohibited symbol stands for. */
  spellingsOf(symbol: string): Name[];
  /** Matches any text that may import a package or load a file. */
  importWords: RegExp;

  /** Node kinds that hold generated data. */
  tables: string[];
  /** By node kind, or several kinds with spaces between. Other nodes have their children visited. */
  handlers: Record<string, Handler>;
}

export async function outlineOf(syntax: Syntax, path: string, text: string, pacer: Pacer): Promise<Outline> {
  const handlers = new Map(
    Object.entries(syntax.handlers).flatMap(([kinds, handler]) => kinds.split(' ').map((kind) => [kind, handler])),
  );
  const isLiteralTable = literalTablesIn(text);
  const visit = (node: SgNode | null | undefined, scope: Scope): Walk | Value | void => {
    if (!node) return;
    const kind = kindOf(node);
    if (syntax.tables.includes(kind) && isLiteralTable(node)) return;
    return (handlers.get(kind) ?? children)(node, scope);
  };

  const outline = new Outline(path);
  const stack = [each([await parse(syntax.grammarOf(path), text)], outline.scope)];
  let result: Value | void = undefined;
  for (let walk = stack.at(-1); walk; walk = stack.at(-1)) {
    if (pacer.isDue) await pacer.rest();
    const step = walk.next(result ?? undefined);
    if (step.done) {
      stack.pop();
      result = step.value;
      continue;
    }
    const started = 'next' in step.value ? step.value : visit(...step.value);
    result = started instanceof Value ? started : undefined;
    if (started && !(started instanceof Value)) stack.push(started);
  }
  return outline;
}

export function* each(nodes: (SgNode | null | undefined)[], scope: Scope): Walk {
  for (const node of nodes) yield [node, scope];
}

export const children = (node: SgNode, scope: Scope): Walk => each(node.namedChildren(), scope);

export const inBlock: Handler = (node, scope) => children(node, scope.block());

export const ignore: Handler = () => undefined;

export const readName: Handler = (node, scope) => scope.read(nameOf(node), node);

/** Visits every child but those in the given fields. */
export function childrenExcept(node: SgNode, scope: Scope, ...names: string[]): Walk {
  const skipped = new Set(names.flatMap((name) => fields(node, name)).map((child) => child.id()));
  const rest = node.namedChildren().filter((child) => !skipped.has(child.id()));
  return each(rest, scope);
}

/** For a node that stands for any of its children: parentheses, a cast, `a or b`. */
export function* anyChild(node: SgNode, scope: Scope): Walk {
  const value = new Value();
  for (const child of node.namedChildren()) value.takes(yield [child, scope]);
  return value;
}

/** For `owner.member`, given the two fields' names. */
export const memberAccess = (owner: string, member: string): ((node: SgNode, scope: Scope) => Walk) =>
  function* (node, scope): Walk {
    const value = yield [field(node, owner), scope];
    const name = field(node, member);
    return name ? value?.member(nameOf(name), name) : undefined;
  };

export const kindOf = (node: SgNode | null | undefined): string => String(node?.kind() ?? '');

export const field = (node: SgNode | null | undefined, name: string): SgNode | null => node?.field(name) ?? null;

export const fields = (node: SgNode, name: string): SgNode[] =>
  node.fieldChildren(name).filter((child) => child.isNamed());

/** Named children, without comments. */
export const partsOf = (node: SgNode | null | undefined): SgNode[] =>
  node?.namedChildren().filter((child) => !kindOf(child).endsWith('comment')) ?? [];

export const hasToken = (node: SgNode, token: string): boolean => node.children().some((child) => child.is(token));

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

/** A name with and without each namespace that is open in every file, such as `java.lang`. */
export function withPreludes(name: Name, preludes: Name[]): Name[] {
  const prelude = preludes.find((parts) => parts.every((part, index) => name[index] === part));
  const bare = name.slice(prelude?.length ?? 0);
  return bare.length === 0 ? [name] : [bare, ...preludes.map((parts) => [...parts, ...bare])];
}
