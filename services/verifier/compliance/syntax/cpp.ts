import type { SgNode } from '@ast-grep/napi';
import type { Name, Scope, Value } from '../outline.ts';
import {
  type Syntax,
  type Walk,
  children,
  childrenExcept,
  each,
  field,
  fields,
  hasToken,
  ignore,
  inBlock,
  kindOf,
  nameOf,
  partsOf,
  readName,
  withPreludes,
} from '../walk.ts';

/** C and C++, before preprocessing: every branch of an `#if` counts. The `type` space is what may precede `::`. */
export const cpp: Syntax = {
  grammarOf: () => 'cpp',
  spellingsOf(symbol) {
    if (/[./<]/.test(symbol)) return [headerName(symbol)];
    const names = withPreludes(symbol.replace(/^::/, '').split('::'), [['std']]);
    return symbol.includes('::') ? names : [...names, headerName(symbol)];
  },
  importWords: /include/,
  tables: ['initializer_list'],
  handlers: {
    translation_unit: (node, scope) => children(node, scope.join('')),
    'identifier type_identifier': readName,
    namespace_identifier: (node, scope) => scope.read(nameOf(node), node, 'type'),
    'qualified_identifier nested_namespace_specifier': (node, scope) => qualified(node, scope),
    *'template_type template_function type_descriptor'(node, scope): Walk {
      yield childrenExcept(node, scope, 'name', 'type');
      return yield [field(node, 'name') ?? field(node, 'type'), scope];
    },
    field_expression: (node, scope) => each([field(node, 'argument'), field(field(node, 'field'), 'arguments')], scope),
    'destructor_name attribute_declaration attribute_specifier preproc_call preproc_defined': ignore,
    'preproc_ifdef preproc_elifdef': (node, scope) => childrenExcept(node, scope, 'name'),

    preproc_include(node, scope) {
      const path = field(node, 'path');
      if (!['string_literal', 'system_lib_string'].includes(kindOf(path))) return;
      const header = nameOf(path);
      scope.outline.import(header, node).path(headerName(header), node);
      scope.outline.includes.push(header.slice(1, -1));
    },
    'preproc_def preproc_function_def'(node, scope) {
      const inner = scope.block();
      for (const parameter of partsOf(field(node, 'parameters'))) inner.declare(nameOf(parameter));
      const body = field(node, 'value');
      if (body) readMacroBody(body, inner);
    },
    *using_declaration(node, scope): Walk {
      const target = partsOf(node)[0];
      const name = lastNameOf(target);
      if (hasToken(node, 'namespace')) {
        scope.sees.push(name);
        return scope.outline.open(yield qualified(target, scope), node);
      }
      declareType(name, yield [target, scope], scope);
    },
    *'namespace_alias_definition alias_declaration'(node, scope): Walk {
      declareType(nameOf(field(node, 'name')), yield [partsOf(node).at(-1), scope], scope);
    },
    *type_definition(node, scope): Walk {
      const type = yield [field(node, 'type'), scope];
      for (const declarator of fields(node, 'declarator'))
        declareType(lastNameOf(unwrap(declarator).name), type, scope);
    },

    'compound_statement for_statement if_statement while_statement switch_statement catch_clause': inBlock,
    lambda_expression: inBlock,
    namespace_definition(node, scope) {
      const name = field(node, 'name');
      let inner = scope;
      for (const part of name ? nameOf(name).split('::') : []) {
        if (part !== 'std') inner.define(part, undefined, 'type');
        inner = inner.block().join(part);
      }
      return each([field(node, 'body')], inner);
    },
    *'class_specifier struct_specifier union_specifier enum_specifier'(node, scope): Walk {
      const [name, body] = [field(node, 'name'), field(node, 'body')];
      if (!body) return yield [name, scope];
      if (kindOf(name) === 'type_identifier') declareType(nameOf(name), undefined, scope);
      const isOpenEnum = node.is('enum_specifier') && !hasToken(node, 'class');
      const inner = isOpenEnum ? scope : scope.block().join(lastNameOf(name) || '(unnamed)');
      for (const base of partsOf(partsOf(node).find((part) => part.is('base_class_clause')))) {
        inner.sees.push(lastNameOf(base));
        yield [base, scope];
      }
      yield [body, inner];
    },
    *'enumerator lambda_capture_initializer'(node, scope): Walk {
      const [name, value] = partsOf(node);
      yield [value, scope];
      declare(name, scope);
    },
    'type_parameter_declaration optional_type_parameter_declaration'(node, scope) {
      declareType(nameOf(partsOf(node)[0]), undefined, scope);
    },
    *function_definition(node, scope): Walk {
      const { name, parts } = unwrap(field(node, 'declarator'));
      const inner = scope.block();
      // `void World::step()` sees the members of `World`.
      for (let part = name; kindOf(part) === 'qualified_identifier'; part = field(part, 'name')) {
        inner.sees.push(lastNameOf(field(part, 'scope')));
      }
      if (isPrivateToFile(node, scope)) scope.declare(lastNameOf(name));
      else if (kindOf(name) !== 'qualified_identifier') scope.define(lastNameOf(name));
      yield each(parts, inner);
      yield childrenExcept(node, inner, 'declarator');
    },
    'declaration field_declaration parameter_declaration optional_parameter_declaration': declaration,
    variadic_parameter_declaration: declaration,
    *for_range_loop(node, scope): Walk {
      yield declaration(node, scope.block());
    },
  },
};

/** Headers have a namespace of their own, or prohibiting `time` would prohibit `<time.h>`. */
const headerName = (header: string): Name => ['#include', ...header.split(/[<>"/]/).filter(Boolean)];

function* qualified(node: SgNode | null | undefined, scope: Scope): Walk {
  let value: Value | undefined;
  for (let rest = node; rest;) {
    const isQualified = ['qualified_identifier', 'nested_namespace_specifier'].includes(kindOf(rest));
    const parts: SgNode[] = isQualified ? partsOf(rest) : [rest];
    const [part, next] = parts;
    if (isQualified && !next) {
      // `::name` starts from the file's scope.
      if (!value) scope = scope.outline.scope;
      rest = part;
      if (!value && kindOf(part) === 'identifier') return yield [part, scope];
      continue;
    }
    yield [field(part, 'arguments'), scope];
    const name = lastNameOf(part);
    value = value?.member(name, rest) ?? scope.read(name, rest, 'type');
    rest = next;
  }
  return value;
}

function* declaration(node: SgNode, scope: Scope): Walk {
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
function declareType(name: string, alias: Value | undefined, scope: Scope): void {
  for (const space of ['value', 'type'] as const) {
    if (alias) scope.declare(name, alias, space);
    else scope.define(name, undefined, space);
  }
}

const hasStorage = (node: SgNode, word: string): boolean =>
  partsOf(node).some((part) => part.is('storage_class_specifier') && part.text() === word);

const isPrivateToFile = (node: SgNode, scope: Scope): boolean =>
  scope === scope.outline.scope && /\.c\w*$/.test(scope.outline.path) && hasStorage(node, 'static');

function declare(name: SgNode | null | undefined, scope: Scope, isPrivate = false): void {
  if (scope.isShared && !isPrivate) scope.define(lastNameOf(name));
  else scope.declareOnward(lastNameOf(name));
}

/** Splits a declarator such as `*name(parameters)` into its name and everything around it. */
function unwrap(declarator: SgNode | null): { name: SgNode | null; parts: SgNode[]; isPrototype: boolean } {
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

function lastNameOf(node: SgNode | null | undefined): string {
  let last = node;
  while (/^(qualified_identifier|nested_namespace_specifier|template_\w+)$/.test(kindOf(last))) {
    last = field(last, 'name') ?? partsOf(last).at(-1);
  }
  return kindOf(last).endsWith('identifier') ? nameOf(last) : '';
}

/** Strings, characters, comments, numbers, members and then names. */
const macroTokens =
  /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\]){1,8}'|\/\/.*|\/\*[^]*?(?:\*\/|$)|\d\w*|(?:\.|->|#)\s*\w+|(\w+(?:::\w+)*)/g;

/** The grammar leaves a macro's body as text. */
function readMacroBody(body: SgNode, scope: Scope): void {
  for (const [, name] of nameOf(body).matchAll(macroTokens)) {
    const [head, ...rest] = name?.split('::') ?? [];
    if (head) scope.read(head, body, rest.length > 0 ? 'type' : 'value').path(rest, body);
  }
}
