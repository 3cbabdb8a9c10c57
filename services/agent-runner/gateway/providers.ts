import { InputError } from '../../../shared/errors/index.ts';

const providerFacts = {
  anthropic: {
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    defaultUrl: 'https://api.anthropic.com',
    /** What its base URL ends in, by its own SDK's convention. */
    basePath: '',
    headersFor: (key: string) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  },
  openai: {
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    defaultUrl: 'https://api.openai.com/v1',
    basePath: '/v1',
    headersFor: (key: string) => ({ authorization: `Bearer ${key}` }),
  },
};

export type ProviderName = keyof typeof providerFacts;

/** A provider that this host has a key for. */
export interface Provider {
  name: ProviderName;
  key: string;
  baseUrl: string;
  headers: Record<string, string>;
}
export type Providers = Partial<Record<ProviderName, Provider>>;

/** These are for the gateway. An agent has its token under the same names. */
export const keyVariables: string[] = Object.values(providerFacts).map(({ keyVariable }) => keyVariable);

export function variablesOf(provider: ProviderName): { keyVariable: string; urlVariable: string; basePath: string } {
  return providerFacts[provider];
}

export function providersFrom(variables: NodeJS.Dict<string>): Providers {
  const providers: Providers = {};
  for (const name of Object.keys(providerFacts) as ProviderName[]) {
    const { keyVariable, urlVariable, defaultUrl, headersFor } = providerFacts[name];
    const key = variables[keyVariable]?.trim();
    if (!key) continue;
    const baseUrl = (variables[urlVariable]?.trim() || defaultUrl).replace(/\/+$/, '');
    // Neither message quotes the value, which may be or hold a secret.
    if (/[^!-~]/.test(key))
      throw new InputError(`${keyVariable}: holds a space or a character that no key has; copy it again`);
    if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '')) {
      throw new InputError(`${urlVariable}: not an HTTP address; write it like ${defaultUrl}`);
    }
    providers[name] = { name, key, baseUrl, headers: headersFor(key) };
  }
  return providers;
}

/** `anthropic/claude-opus-5`, as Harbor writes it, is `claude-opus-5` to that provider's agent. */
export function withoutPrefix(model: string, provider: ProviderName): string {
  return model.startsWith(`${provider}/`) ? model.slice(provider.length + 1) : model;
}

/** The name in a request. Claude Code takes a suffix such as `[1m]` for itself. */
export function wireName(model: string, provider: ProviderName): string {
  return withoutPrefix(model, provider).replace(/\[\w+\]$/, '');
}
