import type { SgNode } from '@ast-grep/napi';
import { type Scope, type Space, Value, keyOf } from '../outline.ts';
import {
  type Syntax,
  type Walk,
  children,
  childrenExcept,
  each,
  field,
  ignore,
  inBlock,
  kindOf,
  nameOf,
  partsOf,
} from '../walk.ts';

export const rust: Syntax = {
  grammarOf: () => 'rust',
  spellingsOf(symbol) {
    const [head = '', ...rest] = symbol.replace(/^::|!$/g, '').split('::');
    // `std` re-exports the other two.
    const crates = ['std', 'core', 'alloc'];
    return (crates.includes(head) && rest.length > 0 ? crates : [head]).map((crate) => [crate, ...rest]);
  },
  importWords: /include|#\s*\[\s*path/,
  tables: ['array_expression', 'token_tree'],
  handlers: {
    identifier: (node, scope) => scope.read(plainName(node), node),
    'type_identifier scoped_identifier scoped_type_identifier generic_type generic_type_with_turbofish': (
      node,
      scope,
    ) => pathOf(node, scope),
    'lifetime label token_tree_pattern visibility_modifier': ignore,
    'attribute_item inner_attribute_item'(node, scope) {
      const [name, value] = partsOf(partsOf(node)[0]);
      if (nameOf(name) === 'path') include(value, scope);
    },
    *macro_invocation(node, scope): Walk {
      const [name, tokens] = partsOf(node);
      if (/\binclude$/.test(nameOf(name))) include(partsOf(tokens)[0], scope);
      yield [name, scope];
      yield [tokens, scope];
    },
    'token_tree token_repetition': (node, scope) => readTokens(node, scope),

    use_declaration: (node, scope) => use(field(node, 'argument'), scope),
    extern_crate_declaration(node, scope) {
      const crate = field(node, 'name');
      scope.declare(
        plainName(field(node, 'alias') ?? crate),
        scope.outline.root.member(plainName(crate), node),
        'type',
      );
    },
    *foreign_mod_item(node, scope): Walk {
      for (const item of partsOf(field(node, 'body'))) {
        // A foreign declaration names the C symbol.
        if (field(item, 'name')) scope.outline.root.member(plainName(field(item, 'name')), item);
        yield [item, scope];
      }
    },

    'block match_arm while_expression': inBlock,
    *if_expression(node, scope): Walk {
      yield each([field(node, 'condition'), field(node, 'consequence')], scope.block());
      yield [field(node, 'alternative'), scope];
    },
    *'impl_item trait_item'(node, scope): Walk {
      if (node.is('trait_item')) define(node, scope, 'type');
      const inner = scope.block();
      yield childrenExcept(node, inner, 'name', 'body');
      // Associated items are named through their type, so they declare nothing.
      for (const item of partsOf(field(node, 'body'))) {
        yield field(item, 'name') ? childrenExcept(item, inner.block(), 'name') : [item, inner];
      }
    },
    'function_item function_signature_item const_item static_item macro_definition'(node, scope) {
      define(node, scope, 'value');
      return childrenExcept(node, scope.block(), 'name');
    },
    'mod_item struct_item enum_item union_item type_parameter'(node, scope) {
      define(node, scope, 'type');
      if (node.is('struct_item')) define(node, scope, 'value');
      return childrenExcept(node, scope.block(), 'name');
    },
    enum_variant: (node, scope) => childrenExcept(node, scope, 'name'),
    *type_item(node, scope): Walk {
      scope.declare(plainName(field(node, 'name')), yield [field(node, 'type'), scope], 'type');
    },
    *'let_declaration let_condition parameter'(node, scope): Walk {
      yield childrenExcept(node, scope, 'pattern');
      yield bind(field(node, 'pattern'), scope);
    },
    *for_expression(node, scope): Walk {
      const inner = scope.block();
      yield [field(node, 'value'), inner];
      yield bind(field(node, 'pattern'), inner);
      yield [field(node, 'body'), inner];
    },
    *closure_expression(node, scope): Walk {
      const inner = scope.block();
      for (const part of partsOf(field(node, 'parameters')))
        yield part.is('parameter') ? [part, inner] : bind(part, inner);
      yield childrenExcept(node, inner, 'parameters');
    },
    *match_pattern(node, scope): Walk {
      yield bind(partsOf(node)[0], scope);
      yield [field(node, 'condition'), scope];
    },
  },
};

const plainName = (node: SgNode | null | undefined): string => nameOf(node).replace(/^r#/, '');

/** These lead back into the crate, where the names that a `use` brought in are visible again. */
const ownRoots = new Set(['self', 'super', 'crate']);

/** A glob import from within the crate may bring in any file's items. */
const wholeCrate = 'crate';

function define(item: SgNode, scope: Scope, space: Space): void {
  const name = plainName(field(item, 'name'));
  scope.declare(name, undefined, space);
  if (scope === scope.outline.scope) scope.outline.shared.push({ group: wholeCrate, name, space });
}

/** A path that starts from `prefix`, or else from the names in scope. */
function* pathOf(node: SgNode | null | undefined, scope: Scope, prefix?: Value): Walk {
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

function* use(tree: SgNode | null | undefined, scope: Scope, prefix?: Value, prefixName = ''): Walk {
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

function importAs(name: string, value: Value | undefined, scope: Scope): void {
  scope.declare(name, value, 'type');
  scope.declare(name, value);
}

function* bind(pattern: SgNode | null | undefined, scope: Scope): Walk {
  const kind = kindOf(pattern);
  if (kind === 'identifier' || kind === 'shorthand_field_identifier') return scope.declareOnward(plainName(pattern));
  if (!kind.endsWith('_pattern')) return yield [pattern, scope];
  const type = field(pattern, 'type');
  yield [type, scope];
  for (const part of partsOf(pattern).slice(type ? 1 : 0)) yield bind(part, scope);
}

/** A macro's arguments and body are bare tokens. This finds the paths, `use` trees and `let` names among them. */
function* readTokens(tree: SgNode, scope: Scope, group?: { value: Value; name: string; isUse: boolean }): Walk {
  const tokens = tree.children();
  const words = tokens.map((token) => (/^token_|literal$|comment$/.test(kindOf(token)) ? '' : plainName(token)));
  let isUse = group?.isUse ?? false;
  let path: Value | undefined;
  for (const [index, token] of tokens.entries()) {
    const [before, word = '', after] = [words[index - 1], words[index], words[index + 1]];
    const owner = before === '::' ? path : group?.value;
    if (word === 'use' || word === ';') isUse = word === 'use';
    if (word === '::' || word === 'as') continue;

    if (kindOf(token).startsWith('token_')) {
      const inner = before === '::' && path ? { value: path, name: words[index - 2] ?? '', isUse } : undefined;
      yield inner ? readTokens(token, scope, inner) : [token, scope];
      path = undefined;
    } else if (word === '*' && isUse) {
      scope.outline.open(owner, token);
    } else if (ownRoots.has(word) || token.is('metavariable') || word === '>') {
      path = group?.value ?? new Value();
      if (isUse && group && after !== 'as') importAs(group.name, path, scope);
    } else if (!token.is('identifier') || before === '.' || before === "'" || after === ':') {
      path = undefined;
    } else if (before === 'as' && isUse) {
      importAs(word, path, scope);
    } else if (before === 'let' || before === 'fn' || before === 'for' || (before === '|' && after === '|')) {
      scope.declareOnward(word);
    } else {
      path = owner?.member(word, token) ?? scope.read(word, token, after === '::' || isUse ? 'type' : 'value');
      if (isUse && after !== '::' && after !== 'as') importAs(word, path, scope);
    }
  }
}

function include(literal: SgNode | undefined, scope: Scope): void {
  scope.outline.includes.push(partsOf(literal).map(nameOf).join(''));
}
