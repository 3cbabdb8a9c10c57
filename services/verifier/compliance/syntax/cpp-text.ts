import type { SgNode } from '@ast-grep/napi';
import { nameOf } from '../nodes.ts';
import type { Scope } from '../outline.ts';

/** Text that holds a quote but no prose: an include, a number such as `1'000`, a character. */
const code = /#[ \t]*include[ \t]*(?:"[^"\n]{0,500}"|<[^>\n]{0,500}>)|\b\d[\w']*|'(?:\\.|[^'\\\n]){1,10}'/;
const comment = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const rawString = /\b(?:u8|[uUL])?R"(?<delimiter>[^\s()\\]{0,16})\([^]*?(?:\)\k<delimiter>"|$)/;
const string = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?/;
const lexeme = new RegExp(`(${code.source})|(${comment.source})|${rawString.source}|${string.source}`, 'g');

/**
 * Empties comments and strings. Unexpanded macros often defeat the grammar, and while it recovers it reads the words
 * inside a string as names.
 */
export function withoutProse(text: string): string {
  return text.replace(lexeme, (whole, kept?: string, isComment?: string) => {
    // The lines are spliced, so that a macro's body goes on past them.
    return kept ?? (isComment ? ' ' : '""') + whole.replace(/[^\n]+/g, '').replaceAll('\n', '\\\n');
  });
}

/** Numbers, characters, members and then names, each with the parenthesis that may follow it. */
const macroToken = /\d[\w']*|'\\?.'|(?:\.|->|#)\s*\w+|(\w+(?:::\w+)*)(\s*\()?/g;

/** The grammar leaves a macro's body as text. A lone name among others may be a variable where the macro is used. */
export function readMacroBody(body: SgNode, scope: Scope): void {
  const names = [...nameOf(body).matchAll(macroToken)].filter(([, name]) => name);
  for (const [, name = '', call] of names) {
    const [head = '', ...rest] = name.split('::');
    if (rest.length > 0) scope.read(head, body, 'type').path(rest, body);
    else if (call || names.length === 1) scope.read(head, body);
  }
}
