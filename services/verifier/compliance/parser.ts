import { createRequire } from 'node:module';
import type { SgNode } from '@ast-grep/napi';

type AstGrep = typeof import('@ast-grep/napi');
type Packs = Parameters<AstGrep['registerDynamicLanguage']>[0];

const packs = ['python', 'go', 'rust', 'java', 'cpp'] as const;
export type Grammar = (typeof packs)[number] | 'JavaScript' | 'TypeScript' | 'Tsx';

const require = createRequire(import.meta.url);
let packsAreRegistered = false;

/** Parses off the event loop. Text that does not parse gives error nodes among the parts that do. */
export async function parse(grammar: Grammar, text: string): Promise<SgNode> {
  const astGrep = require('@ast-grep/napi') as AstGrep;
  if (!packsAreRegistered && packs.some((pack) => pack === grammar)) {
    // ast-grep ignores every registration after a process's first, so the first pack that is needed brings the rest.
    const registrations = packs.map((pack) => [pack, require(`@ast-grep/lang-${pack}`) as unknown]);
    astGrep.registerDynamicLanguage(Object.fromEntries(registrations) as Packs);
    packsAreRegistered = true;
  }
  return (await astGrep.parseAsync(grammar, text)).root();
}
