import type { SgNode } from '@ast-grep/napi';
import { type Walk, children } from '../handlers.ts';
import { field, kindOf, nameOf, partsOf } from '../nodes.ts';
import { type Scope, Value, keyOf } from '../outline.ts';

export const plainName = (node: SgNode | null | undefined): string => nameOf(node).replace(/^r#/, '');

/** These lead back into the crate, where the names that a `use` brought in are visible again. */
export const ownRoots = new Set(['self', 'super', 'crate']);

/** A glob import from within the crate may bring in any file's items. */
export const wholeCrate = 'crate';

/** A path that starts from `prefix`, or else from the names in scope. */
export function* pathOf(node: SgNode | null | undefined, scope: Scope, prefix?: Value): Walk {
  const kind = kindOf(node);
  if (!node || ownRoots.has(kind)) return prefix;
  if (kind === 'identifier' || kind === 'type_identifier') {
    return prefix?.member(plainName(node), node) ?? scope.read(plainName(node), node, 'type');
  }
  if (kind.startsWith('generic_type')) {
    yield [field(node, 'type_arguments'), scope];
    return yield pathOf(field(node, 'type'), scope);
  }
  if (kind === 'bracketed_type') return yield [partsOf(node)[0], scope];
  if (!kind.startsWith('scoped_')) return yield children(node, scope);

  const [path, name] = [field(node, 'path'), field(node, 'name')];
  const owner = path ? yield pathOf(path, scope, prefix) : scope.outline.root;
  if (!owner && ownRoots.has(kindOf(path))) return ownItem(plainName(name), node, scope);
  return owner?.member(plainName(name), node);
}

/** An item of this crate is never an external name, but it may be an alias that this file declared. */
function ownItem(name: string, at: SgNode, scope: Scope): Value {
  const alias = scope.outline.scope.hoisted.get(keyOf({ name, space: 'type' }));
  return new Value(at).takes(alias?.value);
}

export function* use(tree: SgNode | null | undefined, scope: Scope, prefix?: Value, prefixName = ''): Walk {
  if (!tree) return;
  const path = tree.is('use_wildcard') ? partsOf(tree)[0] : field(tree, 'path');
  const lastName = (node: SgNode | null | undefined): string =>
    kindOf(node) === 'self' ? prefixName : plainName(field(node, 'name') ?? node);
  switch (kindOf(tree)) {
    case 'use_list':
      for (const item of partsOf(tree)) yield use(item, scope, prefix, prefixName);
      return;
    case 'scoped_use_list': {
      const owner = path ? yield pathOf(path, scope, prefix) : scope.outline.root;
      return yield use(field(tree, 'list'), scope, owner ?? new Value(), lastName(path));
    }
    case 'use_wildcard':
      if (/^(self|super|crate)\b/.test(nameOf(path))) scope.sees.push(wholeCrate);
      return scope.outline.open(yield pathOf(path, scope, prefix), tree);
    case 'use_as_clause':
      return importAs(plainName(field(tree, 'alias')), yield pathOf(path, scope, prefix), scope);
    default:
      return importAs(lastName(tree), yield pathOf(tree, scope, prefix), scope);
  }
}

export function importAs(name: string, value: Value | undefined, scope: Scope): void {
  scope.declare(name, value, 'type');
  scope.declare(name, value);
}
