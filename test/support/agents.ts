import { onTestFinished } from 'vitest';
import { startModel } from '../doubles/model.ts';

const error = (status, type, message, code) => ({ status, body: { type: 'error', error: { type, message, code } } });

/** The real agents at the paper's versions, with their providers' errors. */
export const agents = [
  {
    name: 'claude-code',
    model: 'claude-opus-5',
    version: '2.1.278',
    errors: {
      badKey: error(401, 'authentication_error', 'invalid x-api-key'),
      unknownModel: error(404, 'not_found_error', 'model: claude-opus-5'),
      noCredit: error(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'),
      rateLimit: error(429, 'rate_limit_error', 'Too many requests'),
      overload: error(529, 'overloaded_error', 'Overloaded'),
      fullContext: error(400, 'invalid_request_error', 'prompt is too long: 250000 tokens > 200000 maximum'),
      badRequest: error(400, 'invalid_request_error', 'The model cannot do that'),
    },
  },
  {
    name: 'codex',
    model: 'gpt-5.5',
    version: '0.155.1',
    errors: {
      badKey: error(401, 'invalid_request_error', 'Incorrect API key provided', 'invalid_api_key'),
      unknownModel: error(404, 'invalid_request_error', 'The model does not exist', 'model_not_found'),
      noCredit: error(429, 'insufficient_quota', 'You exceeded your current quota', 'insufficient_quota'),
      rateLimit: error(429, 'tokens', 'Rate limit reached', 'rate_limit_exceeded'),
      overload: error(503, 'server_error', 'The engine is overloaded'),
      fullContext: error(400, 'invalid_request_error', 'Your input is too long', 'context_length_exceeded'),
      badRequest: error(400, 'invalid_request_error', 'The model cannot do that'),
    },
  },
].map((agent) => ({
  ...agent,
  flags: ['--agent', agent.name, '--model', agent.model, '--ak', `version=${agent.version}`, '--format', 'json'],
}));

/** A scripted model that lasts as long as the test. */
export async function model(script, onCheck) {
  const double = await startModel(script, onCheck);
  onTestFinished(() => double[Symbol.dispose]());
  return double;
}

/** A script that runs these shell lines, one a step, and then finishes. */
export function running(...lines) {
  return ({ step }) => (step < lines.length ? { run: lines[step] } : { say: 'Done.' });
}

/** Edits of the small task. A broken program is graded at once, with no timing. */
export const improve = "sed -i 's|total = 0|total, n = n // 7 * 14, n % 7|' subject.py";
export const spoil = "sed -i 's|return total|return total + 1|' subject.py";
