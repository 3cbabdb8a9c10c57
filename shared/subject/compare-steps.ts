import { type Channel, type ProcessProbe, type StepRules, channels } from '../task/index.ts';
import type { Mismatch } from '../verdict/index.ts';
import { joinLines, matchesRule } from './channels.ts';
import { excerpt } from './excerpt.ts';
import type { StepObservation } from './scenario.ts';

const summaries: Record<Channel, string> = {
  exit_code: 'exited with a different status',
  stdout: 'printed a different stdout',
  stderr: 'printed a different stderr',
  tree: 'left different files',
};

/** Null when every graded channel is as frozen. Only digests are frozen, so `expected` is the digest. */
export function compareStep(probe: ProcessProbe, step: number, observed: StepObservation): Mismatch | null {
  const rules = probe.expected[step]!;
  const channel = channels.find((name) => !matchesChannel(name, observed, rules));
  if (!channel) return null;
  const actual = excerpt(channelText(observed, channel, rules));
  return { probe: probe.id, step, channel, summary: summaries[channel], expected: rules[channel].digest, actual };
}

export function channelText(observed: StepObservation, channel: Channel, rules: StepRules, maxBytes?: number): string {
  return joinLines(observed.channels[channel], rules[channel].masked)
    .toString('utf8', 0, maxBytes)
    .replaceAll('\0', '<masked>');
}

function matchesChannel(channel: Channel, { channels: lines, exitCode }: StepObservation, rules: StepRules): boolean {
  // Published tasks freeze a death by signal as minus its number. A jail, like a shell, adds it to 128.
  const diedAsFrozen =
    channel === 'exit_code' && exitCode > 128 && matchesRule([String(128 - exitCode)], rules.exit_code);
  return diedAsFrozen || matchesRule(lines[channel], rules[channel]);
}
