import type { ComplianceRules, Language } from '../../../shared/task/index.ts';
import type { Finding } from '../../../shared/verdict/index.ts';
import { grantsOf } from './ecosystem.ts';
import { supportFor } from './languages.ts';
import { Pacer } from './pacing.ts';
import { precedentOf } from './precedent.ts';
import { openProject } from './project.ts';
import type { Use } from './resolver.ts';
import { type SourceFile, haveSameBytes } from './source-tree.ts';

export interface Code {
  language: Language;
  /** The submitted folder. Findings name files relative to it. */
  submission: string;
  /** The reference's folder. Null for a rewrite in another language. */
  original: string | null;
}

/** One finding fails the gate, and a verdict has to fit in a message. */
const mostFindings = 100;

export async function checkCompliance(rules: ComplianceRules, code: Code, signal: AbortSignal): Promise<Finding[]> {
  signal.throwIfAborted();
  const { permittedDependencies, prohibitedSymbols } = rules;
  if (permittedDependencies === null && prohibitedSymbols.length === 0) return [];

  const language = supportFor[code.language];
  const { ecosystem } = language;
  const pacer = new Pacer(signal);
  const submission = await openProject(code.submission, language, prohibitedSymbols, pacer);
  const original = code.original === null ? null : await openProject(code.original, language, prohibitedSymbols, pacer);
  const permitted = new Set(permittedDependencies?.flatMap((name) => grantsOf(name, ecosystem)));
  const precedent = precedentOf(original, ecosystem);

  // A set visits what is added to it on the way, and each file once.
  const knownPackages = [...submission.vendored].filter(([name]) => original?.vendored.has(name));
  const queue = new Set(
    await submission.codeAmong([...submission.own, ...knownPackages.flatMap(([, files]) => files)]),
  );
  const newPackages = new Set<string>();
  const findings: Finding[] = [];
  for (const file of queue) {
    signal.throwIfAborted();
    const unedited = original?.files.get(file.path);
    if (unedited && (await haveSameBytes(file, unedited))) continue;
    const usage = await submission.usageOf(file);
    for (const included of usage.includes) queue.add(included);

    for (const { name, line } of usage.packages) {
      if (pacer.isDue) await pacer.rest();
      const names = ecosystem.namesOf(name);
      const [canonical = name] = names;
      const vendored = submission.vendored.get(canonical) ?? [];
      if (newPackages.has(canonical) || names.some((permit) => permitted.has(permit))) continue;
      if ((permittedDependencies === null && vendored.length === 0) || (await precedent.allowsPackage(name, file)))
        continue;
      newPackages.add(canonical);
      // Nobody has vouched for this package, so where any is permitted its code is held to the submission's rules.
      if (permittedDependencies === null) for (const part of await submission.codeAmong(vendored)) queue.add(part);
      else if (findings.push(dependencyFinding(file, name, line())) === mostFindings) return findings;
    }

    const breaches: Use[] = [];
    for (const use of usage.symbols) {
      if (pacer.isDue) await pacer.rest();
      if (!(await precedent.allowsSymbol(use, file))) breaches.push(use);
    }
    for (const use of onePerLine(breaches))
      if (findings.push(symbolFinding(file, use)) === mostFindings) return findings;
  }
  return findings;
}

/** `subprocess.run` uses both the module and its member; the member says more. */
function onePerLine(uses: Use[]): Use[] {
  const byLine = new Map<string, Use>();
  for (const use of uses) {
    const key = `${use.line} ${use.symbol}`;
    if (!byLine.get(key)?.member) byLine.set(key, use);
  }
  return [...byLine.values()].sort((one, other) => one.line - other.line);
}

const quoted = (name: string): string => `\`${name.slice(0, 200)}\``;

function dependencyFinding(file: SourceFile, name: string, line: number | null): Finding {
  return {
    rule: 'permitted-dependencies',
    file: file.path,
    line,
    message: `${quoted(name)} is not a permitted dependency`,
  };
}

function symbolFinding(file: SourceFile, { symbol, member, line }: Use): Finding {
  const what = member === null ? '' : member === '*' ? 'everything in ' : `${quoted(member)} of `;
  return {
    rule: 'prohibited-symbols',
    file: file.path,
    line,
    message: `uses ${what}${quoted(symbol)}, which is prohibited`,
  };
}
