import type { SgNode } from '@ast-grep/napi';
import type { Walk } from '../handlers.ts';
import { kindOf, tokensOf } from '../nodes.ts';
import { type Scope, Value } from '../outline.ts';
import { importAs, ownRoots, plainName } from './rust-paths.ts';

/** The `a::b` before the braces of `a::b::{c, d}`. */
interface Group {
  value: Value;
  name: string;
  isUse: boolean;
}

/** A macro's arguments and body are bare tokens. This finds the paths, `use` trees and `let` names among them. */
export function* readTokens(tree: SgNode, scope: Scope, group?: Group): Walk {
  const tokens = tokensOf(tree);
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
    } else if (!owner && !isUse && /^[a-z_]/.test(word) && !['::', '!', ''].includes(after ?? ';')) {
      // A lone name that is not called is most likely a variable, and its binding cannot be told from its use.
      path = undefined;
    } else {
      path = owner?.member(word, token) ?? scope.read(word, token, after === '::' || isUse ? 'type' : 'value');
      if (isUse && after !== '::' && after !== 'as') importAs(word, path, scope);
    }
  }
}
