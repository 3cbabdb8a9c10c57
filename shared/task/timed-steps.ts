import { createHash } from 'node:crypto';
import type { ProcessProbe, Rule, Step, StepRules } from './process-suite.ts';

const controlWords = new Set(['--help', '-h', '--version', '-V', 'help', 'version']);
const successDigest = `sha256:${createHash('sha256').update('0').digest('hex')}`;

/** Which of a workload's steps do real work, by the published rules. Printing the usage text is not work. */
export function timedStepsOf({ scenario, expected }: ProcessProbe, allProbes: ProcessProbe[]): boolean[] {
  const controlAnswers = new Set(
    allProbes.flatMap((probe) => probe.expected.filter((_, at) => isControl(probe.scenario.steps[at]!)).map(answerOf)),
  );
  controlAnswers.delete(null);
  return scenario.steps.map((step, at) => {
    const rules = expected[at]!;
    const hasInput = step.argv.length > 1 || Boolean(step.stdin) || scenario.fixture !== null;
    const succeeds = isExact(rules.exit_code) && rules.exit_code.digest === successDigest;
    return (
      step.argv[0] === '{PROGRAM}' && hasInput && succeeds && !isControl(step) && !controlAnswers.has(answerOf(rules))
    );
  });
}

function isControl({ argv }: Step): boolean {
  const options = argv.slice(1, argv.includes('--') ? argv.indexOf('--') : undefined);
  return (options.length === 1 && options[0] === '-v') || options.some((word) => controlWords.has(word));
}

/** What a step prints and returns, or null when that is not fully known or is nothing. */
function answerOf({ exit_code, stdout, stderr }: StepRules): string | null {
  const rules = [exit_code, stdout, stderr];
  if (!rules.every(isExact) || stdout.line_count + stderr.line_count === 0) return null;
  return rules.map((rule) => `${rule.digest} ${rule.line_count}`).join(' ');
}

function isExact(rule: Rule): boolean {
  return rule.graded && rule.masked.length === 0;
}
