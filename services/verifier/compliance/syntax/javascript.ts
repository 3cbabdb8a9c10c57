import type { SgNode } from '@ast-grep/napi';
import {
  type Syntax,
  type Walk,
  anyChild,
  children,
  childrenExcept,
  each,
  ignore,
  inBlock,
  readName,
  withPreludes,
} from '../handlers.ts';
import { field, hasToken, kindOf, nameOf, partsOf } from '../nodes.ts';
import { type Name, type Scope, Value } from '../outline.ts';

/** JavaScript and TypeScript, which one project may mix. */
export const javascript: Syntax = {
  grammarOf: (path) => (/\.[cm]?ts$/.test(path) ? 'TypeScript' : path.endsWith('.tsx') ? 'Tsx' : 'JavaScript'),
  spellingsOf: (symbol) => withPreludes(moduleName(symbol), [['globalThis'], ['global'], ['window'], ['self']]),
  importWords: /import|from|require/i,
  tables: ['array', 'object'],
  handlers: {
    'identifier shorthand_property_identifier': readName,
    // Types are erased, so they use nothing, and `declare const process` hides nothing.
    'type_annotation type_arguments type_parameters type_query nested_type_identifier implements_clause': ignore,
    'type_alias_declaration interface_declaration ambient_declaration function_signature method_signature': ignore,
    'abstract_method_signature index_signature function_type': ignore,
    'parenthesized_expression await_expression as_expression satisfies_expression non_null_expression': anyChild,
    'type_assertion ternary_expression sequence_expression': anyChild,
    binary_expression: (node, scope) =>
      ['||', '&&', '??'].includes(kindOf(field(node, 'operator'))) ? anyChild(node, scope) : children(node, scope),
    *'member_expression nested_identifier'(node, scope): Walk {
      const parts = partsOf(node);
      return memberOf(yield [parts[0], scope], nameOf(parts.at(-1)), parts.at(-1) ?? node);
    },
    *subscript_expression(node, scope): Walk {
      const owner = yield [field(node, 'object'), scope];
      yield [field(node, 'index'), scope];
      return memberOf(owner, literal(field(node, 'index')), node);
    },

    import_statement(node, scope) {
      if (hasToken(node, 'type')) return;
      const clause = partsOf(node).find((part) => part.is('import_clause') || part.is('import_require_clause'));
      if (importsOnlyTypes(clause)) return;
      const module = load(literal(field(node, 'source') ?? field(clause, 'source')), node, scope);
      for (const part of partsOf(clause)) {
        if (part.is('identifier')) scope.declare(nameOf(part), module);
        if (part.is('namespace_import')) scope.declare(nameOf(partsOf(part)[0]), module);
        if (!part.is('named_imports')) continue;
        for (const item of partsOf(part).filter((item) => !hasToken(item, 'type'))) {
          const name = field(item, 'name');
          scope.declare(nameOf(field(item, 'alias') ?? name), memberOf(module, keyName(name), item));
        }
      }
    },
    export_statement(node, scope) {
      if (hasToken(node, 'type')) return;
      if (!field(node, 'source')) return children(node, scope);
      const module = load(literal(field(node, 'source')), node, scope);
      const clause = partsOf(node).find((part) => part.is('export_clause'));
      for (const item of partsOf(clause)) memberOf(module, keyName(field(item, 'name')), item);
    },
    export_specifier: (node, scope) => each([field(node, 'name')], scope),
    *import_alias(node, scope): Walk {
      const [name, target] = partsOf(node);
      scope.declare(nameOf(name), yield [target, scope]);
    },
    *call_expression(node, scope): Walk {
      const callee = field(node, 'function');
      const name = lastNameOf(callee);
      const list = field(node, 'arguments');
      const [first, ...others] = kindOf(list) === 'arguments' ? partsOf(list) : [list];
      const promised = name === 'then' && lastNameOf(field(field(callee, 'object'), 'function')) === 'import';
      const target = yield [promised ? field(callee, 'object') : callee, scope];
      const value = yield promised && first && field(first, 'body')
        ? visitFunction(first, scope, target)
        : [first, scope];
      yield* each(others, scope);
      if (isLoader(callee, scope)) return load(literal(first), node, scope);
      return interopWrapper.test(name) ? value : undefined;
    },

    'statement_block for_statement switch_body class_static_block': inBlock,
    'function_declaration generator_function_declaration'(node, scope) {
      scope.declare(nameOf(field(node, 'name')));
      return visitFunction(node, scope);
    },
    'function_expression generator_function arrow_function method_definition': (node, scope) =>
      visitFunction(node, scope),
    'class_declaration abstract_class_declaration enum_declaration internal_module'(node, scope) {
      scope.declare(nameOf(field(node, 'name')));
      return childrenExcept(node, scope, 'name');
    },
    class(node, scope) {
      const inner = scope.block();
      inner.declare(nameOf(field(node, 'name')));
      return childrenExcept(node, inner, 'name');
    },
    *'lexical_declaration variable_declaration using_declaration'(node, scope): Walk {
      const owner = node.is('variable_declaration') ? scope.home : scope;
      for (const declarator of partsOf(node)) {
        const [target, source] = [field(declarator, 'name'), field(declarator, 'value')];
        if (isLoader(source, scope)) scope.outline.loaders.add(lastNameOf(target));
        yield bind(target, yield [source, scope], scope, owner);
      }
    },
    *assignment_expression(node, scope): Walk {
      const value = yield [field(node, 'right'), scope];
      yield bind(field(node, 'left'), value, scope, null);
      return value;
    },
    *'for_in_statement catch_clause'(node, scope): Walk {
      const inner = scope.block();
      const keyword = node.is('catch_clause') ? 'let' : kindOf(field(node, 'kind'));
      const owner = keyword === '' ? null : keyword === 'var' ? scope.home : inner;
      yield bind(field(node, 'left') ?? field(node, 'parameter'), undefined, inner, owner);
      yield [field(node, 'right'), scope];
      yield [field(node, 'body'), inner];
    },
    'jsx_opening_element jsx_self_closing_element jsx_closing_element': (node, scope) =>
      /^[a-z][\w-]*$/.test(nameOf(field(node, 'name'))) ? childrenExcept(node, scope, 'name') : children(node, scope),
  },
};

/** What compilers wrap around `require` when they turn ES modules into CommonJS. */
const interopWrapper = /^(__importStar|__importDefault|__toESM|_interopRequire(Default|Wildcard))$/;

const moduleName = (text: string): Name => text.replace(/^node:/, '').split(/[./]/);

function load(specifier: string | null, at: SgNode, scope: Scope): Value | undefined {
  if (!specifier) return undefined;
  const vendored = /(?:^|\/)node_modules\/(.+)/.exec(specifier)?.[1];
  if (vendored === undefined && specifier.startsWith('.')) {
    scope.outline.includes.push(specifier, `${specifier}.js`, `${specifier}/index.js`);
    return undefined;
  }
  return scope.outline.import(vendored ?? specifier, at).path(moduleName(vendored ?? specifier), at);
}

function importsOnlyTypes(clause: SgNode | undefined): boolean {
  const [first] = partsOf(clause);
  const items = kindOf(first) === 'named_imports' ? partsOf(first) : [];
  return items.length > 0 && items.every((item) => hasToken(item, 'type'));
}

function isLoader(node: SgNode | null, scope: Scope): boolean {
  if (kindOf(node) === 'call_expression') return lastNameOf(field(node, 'function')) === 'createRequire';
  const name = lastNameOf(node);
  if (kindOf(node) !== 'member_expression')
    return /^(import|(__)?require)$/.test(name) || scope.outline.loaders.has(name);
  return (
    name === 'getBuiltinModule' ||
    (name === 'require' && /^(module|mainModule|main|globalThis|global)$/.test(lastNameOf(field(node, 'object'))))
  );
}

function* visitFunction(node: SgNode, scope: Scope, firstArgument?: Value): Walk {
  const name = field(node, 'name');
  if (kindOf(name) === 'computed_property_name') yield [name, scope];
  const inner = scope.function();
  if (kindOf(name) === 'identifier') inner.declare(nameOf(name));
  const list = field(node, 'parameters');
  const parameters = list ? partsOf(list) : [field(node, 'parameter')];
  for (const [index, parameter] of parameters.entries()) {
    yield bind(parameter, index === 0 ? firstArgument : undefined, inner, inner);
  }
  yield [field(node, 'body'), inner];
}

/** Declares a pattern's names in `owner`, or assigns to them if there is none. */
function* bind(pattern: SgNode | null | undefined, source: Value | undefined, scope: Scope, owner: Scope | null): Walk {
  if (!pattern) return;
  switch (kindOf(pattern)) {
    case 'identifier':
    case 'shorthand_property_identifier_pattern':
      return owner ? owner.declare(nameOf(pattern), source) : scope.assign(nameOf(pattern), source);
    case 'object_pattern':
      for (const part of partsOf(pattern)) {
        const key = field(part, 'key') ?? field(part, 'left') ?? part;
        if (key.is('computed_property_name')) yield [key, scope];
        const value = part.is('rest_pattern') ? source : memberOf(source, keyName(key), part);
        yield bind(part.is('pair_pattern') ? field(part, 'value') : part, value, scope, owner);
      }
      return;
    case 'array_pattern':
    case 'rest_pattern':
      for (const part of partsOf(pattern))
        yield bind(part, pattern.is('rest_pattern') ? source : undefined, scope, owner);
      return;
    case 'assignment_pattern':
    case 'object_assignment_pattern':
    case 'required_parameter':
    case 'optional_parameter': {
      const fallback = yield [field(pattern, 'right') ?? field(pattern, 'value'), scope];
      const value = source && fallback ? new Value().takes(source).takes(fallback) : (source ?? fallback);
      yield bind(field(pattern, 'left') ?? field(pattern, 'pattern'), value, scope, owner);
      return;
    }
    default:
      yield [pattern, scope];
  }
}

/** A CommonJS module is its own default export. */
const memberOf = (owner: Value | undefined, name: string | null, at: SgNode): Value | undefined =>
  name === null ? undefined : name === 'default' ? owner : owner?.member(name, at);

const keyName = (key: SgNode | null): string | null =>
  kindOf(key) === 'computed_property_name' ? literal(partsOf(key)[0]) : (literal(key) ?? nameOf(key));

const lastNameOf = (node: SgNode | null): string =>
  nameOf(['identifier', 'import'].includes(kindOf(node)) ? node : field(node, 'property'));

function literal(node: SgNode | null | undefined): string | null {
  if (!['string', 'template_string'].includes(kindOf(node))) return null;
  return partsOf(node).some((part) => part.is('template_substitution')) ? null : nameOf(node).slice(1, -1);
}
