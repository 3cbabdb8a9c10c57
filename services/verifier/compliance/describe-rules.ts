import type { ComplianceRules } from '../../../shared/task/index.ts';

/** The Markdown bullets by which an instruction states its rules. Empty if there are none. */
export function describeRules({ permittedDependencies, prohibitedSymbols }: ComplianceRules): string {
  const bullets: string[] = [];
  if (permittedDependencies !== null) {
    const allowed = ['the standard library', 'your own modules', ...permittedDependencies.map(code)];
    bullets.push(`Import or declare no dependency but ${listOf(allowed, 'and')}.`);
  }
  if (prohibitedSymbols.length > 0) {
    const names = prohibitedSymbols.length === 1 ? 'that name' : 'those names';
    bullets.push(
      `Do not import or use ${listOf(prohibitedSymbols.map(code), 'or')}, or anything beneath ${names}, under any alias.`,
    );
  }
  if (bullets.length > 0) {
    bullets.push(
      'These rules cover every source file that you submit, including tests and scratch scripts.',
      'If you keep the original language, each package or symbol that the original already uses stays allowed. ' +
        'Its use of one member of a prohibited name does not allow the others.',
    );
  }
  return bullets.map((bullet) => `- ${bullet}`).join('\n');
}

const code = (name: string): string => `\`${name}\``;

const listOf = (items: string[], word: 'and' | 'or'): string =>
  new Intl.ListFormat('en-GB', { type: word === 'and' ? 'conjunction' : 'disjunction' }).format(items);
