import type { SgNode } from '@ast-grep/napi';
import { type Walk, childrenExcept, each } from '../handlers.ts';
import { field, fields, kindOf, nameOf, partsOf } from '../nodes.ts';
import type { Scope, Value } from '../outline.ts';

export function* declaration(node: SgNode, scope: Scope): Walk {
  yield childrenExcept(node, scope, 'declarator', 'body');
  const [isExtern, isPrivate] = [hasStorage(node, 'extern'), isPrivateToFile(node, scope)];
  for (const declarator of fields(node, 'declarator')) {
    const { name, parts, isPrototype } = unwrap(declarator);
    yield each(parts, scope.block());
    // A prototype may well be the C library's own function, so it hides nothing outside a class or a namespace.
    const isOwn = !(isPrototype || isExtern) || (scope.isShared && scope !== scope.outline.scope);
    if (!isOwn || kindOf(name) === 'qualified_identifier') continue;
    for (const part of kindOf(name) === 'structured_binding_declarator' ? partsOf(name) : [name])
      declare(part, scope, isPrivate);
  }
  yield [field(node, 'body'), scope];
}

/** An alias is not shared: other files must still take `thread` for `std::thread`, which it may stand for. */
export function declareType(name: string, alias: Value | undefined, scope: Scope): void {
  for (const space of ['value', 'type'] as const) {
    if (alias) scope.declare(name, alias, space);
    else scope.define(name, undefined, space);
  }
}

const hasStorage = (node: SgNode, word: string): boolean =>
  partsOf(node).some((part) => part.is('storage_class_specifier') && part.text() === word);

export const isPrivateToFile = (node: SgNode, scope: Scope): boolean =>
  scope === scope.outline.scope && /\.c\w*$/.test(scope.outline.path) && hasStorage(node, 'static');

export function declare(name: SgNode | null | undefined, scope: Scope, isPrivate = false): void {
  if (scope.isShared && !isPrivate) scope.define(lastNameOf(name));
  else scope.declareOnward(lastNameOf(name));
}

/** Splits a declarator such as `*name(parameters)` into its name and everything around it. */
export function unwrap(declarator: SgNode | null): { name: SgNode | null; parts: SgNode[]; isPrototype: boolean } {
  const parts: SgNode[] = [];
  let isPrototype = false;
  let name = declarator;
  while (name && kindOf(name).endsWith('declarator') && !name.is('structured_binding_declarator')) {
    const inside = partsOf(name);
    const inner =
      field(name, 'declarator') ?? inside.find((part) => /(declarator|identifier)$/.test(kindOf(part))) ?? null;
    for (const part of inside) if (part.id() !== inner?.id()) parts.push(part);
    if (!name.is('parenthesized_declarator')) isPrototype = name.is('function_declarator') && !passesArguments(name);
    name = inner;
  }
  return { name, parts, isPrototype };
}

/** Without knowing the types, the grammar reads `Solver system(size);` as a prototype too. */
function passesArguments(declarator: SgNode): boolean {
  const parameters = partsOf(field(declarator, 'parameters'));
  return (
    parameters.length > 0 &&
    parameters.every((part) => part.child(1) === null && kindOf(part.child(0)) === 'type_identifier')
  );
}

export function lastNameOf(node: SgNode | null | undefined): string {
  let last = node;
  while (/^(qualified_identifier|nested_namespace_specifier|template_\w+)$/.test(kindOf(last))) {
    last = field(last, 'name') ?? partsOf(last).at(-1);
  }
  return kindOf(last).endsWith('identifier') ? nameOf(last) : '';
}
