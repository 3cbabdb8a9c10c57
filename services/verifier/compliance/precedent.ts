import { type Ecosystem, grantsOf } from './ecosystem.ts';
import type { Project } from './project.ts';
import type { Use } from './resolver.ts';
import type { SourceFile } from './source-tree.ts';

/** What the original already used, which no rule takes away. */
export interface Precedent {
  hasPackage(name: string): boolean;
  hasSymbol(use: Use): boolean;
}

export async function precedentIn(original: Project, files: SourceFile[], ecosystem: Ecosystem): Promise<Precedent> {
  const packages = new Set(original.vendored.keys());
  const members = new Map<string, Set<string | null>>();
  const read = new Set<SourceFile>();
  for (const file of files) if (await original.isCode(file)) read.add(file);
  for (const file of read) {
    const usage = await original.usageOf(file);
    for (const { name } of usage.packages) for (const grant of grantsOf(name, ecosystem)) packages.add(grant);
    for (const { symbol, member } of usage.symbols)
      members.set(symbol, (members.get(symbol) ?? new Set<string | null>()).add(member));
    for (const included of usage.includes) if (included.role === file.role) read.add(included);
  }
  return {
    hasPackage: (name) => ecosystem.namesOf(name).some((permit) => packages.has(permit)),
    hasSymbol({ symbol, member }) {
      const used = members.get(symbol);
      return used !== undefined && (member === null || used.has(member) || used.has('*'));
    },
  };
}
