import { expect, test } from 'vitest';
import { agentSetting, packedTask } from '../../test/support/trials.ts';
import { cellsOf } from './order.ts';

test('trials go round models and scales, and every first repeat comes before any second', () => {
  const tasks = [packedTask('k1', 'kernel'), packedTask('k2', 'kernel'), packedTask('r1', 'repo')];
  const cellOf = cellsOf({ tasks, agents: [agentSetting('a'), agentSetting('b')] });
  const order = Array.from({ length: 8 }, (_, number) => cellOf(number));

  expect(order.map(({ agent, task, repeat }) => `${agent.model} ${task.name} ${repeat}`)).toEqual([
    ...['a k1 1', 'b k1 1', 'a r1 1', 'b r1 1', 'a k2 1', 'b k2 1'],
    ...['a k1 2', 'b k1 2'],
  ]);
});
