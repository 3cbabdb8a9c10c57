import type { ComplianceRules, Language } from '../../../shared/task/index.ts';
import type { Finding } from '../../../shared/verdict/index.ts';
import { grantsOf } from './ecosystem.ts';
import { supportFor } from './languages.ts';
import { Pacer } from './pacing.ts';
import { type Precedent, precedentIn } from './precedent.ts';
import { type Project, openProject } from './project.ts';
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

  // Reading the original is put off until something needs excusing.
  const precedents = new Map<SourceFile | null, Promise<Precedent>>();
  async function isPrecedented(file: SourceFile, test: (precedent: Precedent) => boolean): Promise<boolean> {
    if (!original) return false;
    // An edited vendored file may also keep what it used itself.
    const unedited = file.role === 'own' ? undefined : original.files.get(file.path);
    for (const source of unedited ? [null, unedited] : [null]) {
      const precedent =
        precedents.get(source) ?? precedentIn(original, source ? [source] : ownFilesOf(original), ecosystem);
      precedents.set(source, precedent);
      if (test(await precedent)) return true;
    }
    return false;
  }

  const findings: Finding[] = [];
  const queue = new Set<SourceFile>();
  const judgedPackages = new Set<string>();
  const enqueue = async (files: Iterable<SourceFile>): Promise<void> => {
    for (const file of files) if (await submission.isCode(file)) queue.add(file);
  };
  await enqueue(ownFilesOf(submission));
  for (const [name, files] of submission.vendored) if (original?.vendored.has(name)) await enqueue(files);

  for (const file of queue) {
    if (findings.length >= mostFindings) break;
    if (pacer.isDue) await pacer.rest();
    const unedited = original?.files.get(file.path);
    if (unedited && (await haveSameBytes(file, unedited))) continue;
    const usage = await submission.usageOf(file);
    for (const included of usage.includes) queue.add(included);

    for (const { name, line } of usage.packages) {
      if (pacer.isDue) await pacer.rest();
      const names = ecosystem.namesOf(name);
      const [canonical = name] = names;
      if (judgedPackages.has(canonical) || names.some((permit) => permitted.has(permit))) continue;
      if (permittedDependencies === null && !submission.vendored.has(canonical)) continue;
      if (findings.length >= mostFindings) break;
      if (await isPrecedented(file, (precedent) => precedent.hasPackage(name))) continue;
      judgedPackages.add(canonical);
      // Nobody has vouched for this package, so where it is allowed at all it is held to the submission's rules.
      if (permittedDependencies === null) await enqueue(submission.vendored.get(canonical) ?? []);
      else findings.push(dependencyFinding(file, name, line()));
    }

    const breaches: Use[] = [];
    for (const use of usage.symbols) {
      if (pacer.isDue) await pacer.rest();
      if (!(await isPrecedented(file, (precedent) => precedent.hasSymbol(use)))) breaches.push(use);
    }
    findings.push(
      ...onePerLine(breaches)
        .slice(0, mostFindings)
        .map((use) => symbolFinding(file, use)),
    );
  }
  return findings.slice(0, mostFindings);
}

const ownFilesOf = (project: Project): SourceFile[] =>
  [...project.files.values()].filter((file) => file.role === 'own');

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
