import type { SgNode } from '@ast-grep/napi';
import { type Syntax, type Walk, children, each } from './handlers.ts';
import { mostWalkSteps, tooLarge } from './limits.ts';
import { literalTablesIn } from './literal-table.ts';
import { kindOf } from './nodes.ts';
import { Outline, type Scope, Value } from './outline.ts';
import type { Pacer } from './pacing.ts';
import { parse } from './parser.ts';

type Visit = (node: SgNode | null | undefined, scope: Scope) => Walk | Value | void;

/** Parses a file and runs its language's handlers over the tree. */
export async function outlineOf(syntax: Syntax, path: string, source: string, pacer: Pacer): Promise<Outline> {
  const text = syntax.prepare?.(source) ?? source;
  const handlers = new Map(
    Object.entries(syntax.handlers).flatMap(([kinds, handler]) => kinds.split(' ').map((kind) => [kind, handler])),
  );
  const isLiteralTable = literalTablesIn(text);
  const visit: Visit = (node, scope) => {
    if (!node) return;
    const kind = kindOf(node);
    if (syntax.tables.includes(kind) && isLiteralTable(node)) return;
    return (handlers.get(kind) ?? children)(node, scope);
  };

  const outline = new Outline(path);
  try {
    await run(each([await parse(syntax.grammarOf(path), text)], outline.scope), visit, pacer);
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(path, error) : error;
  }
  return outline;
}

async function run(first: Walk, visit: Visit, pacer: Pacer): Promise<void> {
  const stack = [first];
  let result: Value | undefined;
  for (let walk: Walk | undefined = first, steps = 0; walk; walk = stack.at(-1)) {
    if (++steps > mostWalkSteps) throw new RangeError('too many nodes');
    if (pacer.isDue) await pacer.rest();
    const step = walk.next(result);
    if (step.done) stack.pop();
    const next = step.done ? step.value : 'next' in step.value ? step.value : visit(...step.value);
    result = next instanceof Value ? next : undefined;
    if (next && !(next instanceof Value)) stack.push(next);
  }
}
