import { machine } from 'node:os';
import { z } from 'zod';
import { objectOf, stringOf, withoutPrefix } from '../gateway/index.ts';
import { type Adapter, gatewayUrl, isBefore, versionSchema } from './adapter.ts';

const optionsSchema = z.strictObject({
  /** The paper's. */
  version: versionSchema.default('0.155.1'),
  reasoning_effort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']).optional(),
});

/** Earlier versions are one package with every platform's build. */
const firstSplitVersion = '0.99.0';

/** Its built-in provider would try a WebSocket first, and would not take a key from `OPENAI_API_KEY`. */
const configuration = {
  model_provider: 'gateway',
  'model_providers.gateway.name': 'gateway',
  'model_providers.gateway.base_url': `${gatewayUrl}/v1`,
  'model_providers.gateway.env_key': 'OPENAI_API_KEY',
  'model_providers.gateway.wire_api': 'responses',
  // The gateway decides when a silent provider has failed.
  'model_providers.gateway.stream_idle_timeout_ms': 60 * 60_000,
  'model_providers.gateway.stream_max_retries': 100,
  'analytics.enabled': false,
  check_for_update_on_startup: false,
  'features.plugins': false,
  'features.unified_exec': true,
};

export const codex: Adapter = {
  options: optionsSchema,
  needsSolution: false,
  resumes: () => true,

  command({ setting, program, conversation }) {
    const { reasoning_effort } = optionsSchema.parse(setting.options);
    const settings = {
      ...configuration,
      ...(reasoning_effort && { model_reasoning_effort: reasoning_effort }),
      ...(setting.network !== 'open' && { web_search: 'disabled' }),
    };
    return {
      argv: [
        ...[...program, 'exec', '--json', '--dangerously-bypass-approvals-and-sandbox', '--skip-git-repo-check'],
        `--model=${withoutPrefix(setting.model!, 'openai')}`,
        ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${JSON.stringify(value)}`]),
        ...(conversation ? ['resume', conversation] : []),
        '-',
      ],
      environment: {},
      readOnly: {},
    };
  },

  product: {
    provider: 'openai',
    release(options) {
      const { version } = optionsSchema.parse(options);
      const build = isBefore(version, firstSplitVersion) ? '' : `-linux-${process.arch}`;
      const programs = ['bin', 'codex'].map((folder) => `vendor/${machine()}-unknown-linux-musl/${folder}/codex`);
      return { version, spec: `@openai/codex@${version}${build}`, programs };
    },
    read(report, { type, thread_id, error }) {
      if (type === 'thread.started') return { conversation: stringOf(thread_id) };
      if (type !== 'turn.failed') return report;
      const complaint = stringOf(objectOf(error).message);
      return {
        ...report,
        complaint,
        ownEnd: /context_length_exceeded|context window/.test(complaint) ? 'context-full' : undefined,
      };
    },
  },
};
