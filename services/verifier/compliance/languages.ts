import type { Language } from '../../../shared/task/index.ts';
import type { Ecosystem } from './ecosystem.ts';
import { cargo } from './ecosystems/cargo.ts';
import { goModules } from './ecosystems/go-modules.ts';
import { headers } from './ecosystems/headers.ts';
import { maven } from './ecosystems/maven.ts';
import { npm } from './ecosystems/npm.ts';
import { pypi } from './ecosystems/pypi.ts';
import type { Syntax } from './handlers.ts';
import { cpp } from './syntax/cpp.ts';
import { go } from './syntax/go.ts';
import { java } from './syntax/java.ts';
import { javascript } from './syntax/javascript.ts';
import { python } from './syntax/python.ts';
import { rust } from './syntax/rust.ts';

export interface LanguageSupport {
  syntax: Syntax;
  ecosystem: Ecosystem;
}

export const supportFor: Record<Language, LanguageSupport> = {
  python: { syntax: python, ecosystem: pypi },
  javascript: { syntax: javascript, ecosystem: npm },
  typescript: { syntax: javascript, ecosystem: npm },
  go: { syntax: go, ecosystem: goModules },
  rust: { syntax: rust, ecosystem: cargo },
  java: { syntax: java, ecosystem: maven },
  cpp: { syntax: cpp, ecosystem: headers },
};
