import { type Ecosystem, grantsOf } from './ecosystem.ts';
import type { Project } from './project.ts';
import type { Use } from './resolver.ts';
import type { SourceFile } from './source-tree.ts';

/** What the original already used, which no rule takes away from a submitted file. */
export interface Precedent {
  allowsPackage(name: string, file: SourceFile): Promise<boolean>;
  allowsSymbol(use: Use, file: SourceFile): Promise<boolean>;
}

interface Inventory {
  packages: Set<string>;
  /** By prohibited symbol. */
  members: Map<string, Set<Use['member']>>;
}

/** The original is parsed only once something needs allowing. */
export function precedentOf(original: Project | null, ecosystem: Ecosystem): Precedent {
  const inventories = new Map<readonly SourceFile[] | SourceFile, Inventory>();

  /** Any file may use what the original's own code did. An edited vendored file may also keep what it used itself. */
  async function inventoriesFor(file: SourceFile): Promise<Inventory[]> {
    if (!original) return [];
    const unedited = file.role === 'own' ? undefined : original.files.get(file.path);
    const found: Inventory[] = [];
    for (const source of unedited ? [original.own, unedited] : [original.own]) {
      const inventory = inventories.get(source) ?? (await inventoryOf(original, [source].flat(), ecosystem));
      inventories.set(source, inventory);
      found.push(inventory);
    }
    return found;
  }

  return {
    async allowsPackage(name, file) {
      const names = ecosystem.namesOf(name);
      if (names.some((permit) => original?.vendored.has(permit))) return true;
      return (await inventoriesFor(file)).some(({ packages }) => names.some((permit) => packages.has(permit)));
    },
    async allowsSymbol({ symbol, member }, file) {
      return (await inventoriesFor(file)).some(({ members }) => {
        const used = members.get(symbol);
        return used !== undefined && (member === null || used.has(member) || used.has('*'));
      });
    },
  };
}

async function inventoryOf(project: Project, files: SourceFile[], ecosystem: Ecosystem): Promise<Inventory> {
  const { packages, members }: Inventory = { packages: new Set(), members: new Map() };
  const queue = new Set(await project.codeAmong(files));
  for (const file of queue) {
    const usage = await project.usageOf(file);
    for (const { name } of usage.packages) for (const grant of grantsOf(name, ecosystem)) packages.add(grant);
    for (const { symbol, member } of usage.symbols) {
      members.set(symbol, (members.get(symbol) ?? new Set<Use['member']>()).add(member));
    }
    for (const included of usage.includes) if (included.role === file.role) queue.add(included);
  }
  return { packages, members };
}
