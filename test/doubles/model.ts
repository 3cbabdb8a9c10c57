import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingHttpHeaders, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A call that the double was sent. */
export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** The whole body, to search. */
  text: string;
  body: { model: string; stream?: boolean; [more: string]: unknown };
  /** How many tool results its conversation holds. */
  step: number;
  at: number;
}

export type Move =
  | (({ run: string } | { say: string }) & { inputTokens?: number; outputTokens?: number; cut?: boolean })
  | { status: number; body: object; headers?: Record<string, string> };
type Reply = Exclude<Move, { status: number }>;

export interface ModelDouble extends Disposable {
  /** What points `frontier` at it. */
  environment: Record<string, string>;
  /** The calls of agents, and apart from them those that only check the model. */
  requests: ModelRequest[];
  checks: ModelRequest[];
}

export const dummyKey = 'dummy-key-0123456789abcdef';

/** Anthropic's Messages API and OpenAI's Responses API on loopback, with a script in place of a model. */
export async function startModel(
  script: (request: ModelRequest) => Move | Promise<Move>,
  onCheck: (request: ModelRequest) => Move = () => ({ say: 'Hi' }),
): Promise<ModelDouble> {
  const [requests, checks]: [ModelRequest[], ModelRequest[]] = [[], []];
  const server = createServer((incoming, response) => {
    void text(incoming).then(async (content) => {
      const body = JSON.parse(content) as ModelRequest['body'];
      const step = content.match(/"type":"(tool_result|function_call_output|custom_tool_call_output)"/g)?.length ?? 0;
      const request = { path: incoming.url!, headers: incoming.headers, text: content, body, step, at: Date.now() };
      const isCheck = body.max_tokens === 1 || body.max_output_tokens === 16;
      (isCheck ? checks : requests).push(request);
      answer(request, await (isCheck ? onCheck : script)(request), response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    requests,
    checks,
    environment: {
      ...{ ANTHROPIC_API_KEY: dummyKey, ANTHROPIC_BASE_URL: url },
      ...{ OPENAI_API_KEY: dummyKey, OPENAI_BASE_URL: `${url}/v1` },
      ...{ NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' },
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

function answer({ path, body }: ModelRequest, move: Move, response: ServerResponse): void {
  const json = { 'content-type': 'application/json' };
  if ('status' in move)
    return void response.writeHead(move.status, { ...json, ...move.headers }).end(JSON.stringify(move.body));
  const { whole, events } = (path.includes('/messages') ? messageOf : responseOf)(body.model, move);
  if (!body.stream) return void response.writeHead(200, json).end(JSON.stringify(whole));

  const stream = (move.cut ? events.slice(0, 2) : events).map(
    (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(stream.join(''), () => (move.cut ? response.destroy() : response.end()));
}

interface Rendering {
  whole: object;
  events: { type: string; [more: string]: unknown }[];
}

function messageOf(model: string, reply: Reply): Rendering {
  const { inputTokens: input_tokens = 100, outputTokens: output_tokens = 10 } = reply;
  const [start, delta, filled] =
    'run' in reply
      ? [
          { type: 'tool_use', id: `toolu_${randomUUID()}`, name: 'Bash', input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify({ command: reply.run }) },
          { input: { command: reply.run } },
        ]
      : [{ type: 'text', text: '' }, { type: 'text_delta', text: reply.say }, { text: reply.say }];
  const stop_reason = 'run' in reply ? 'tool_use' : 'end_turn';
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model };
  return {
    whole: { ...message, content: [{ ...start, ...filled }], stop_reason, usage: { input_tokens, output_tokens } },
    events: [
      { type: 'message_start', message: { ...message, content: [], usage: { input_tokens, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: start },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { input_tokens: null, output_tokens } },
      { type: 'message_stop' },
    ],
  };
}

function responseOf(model: string, reply: Reply): Rendering {
  const { inputTokens: input_tokens = 100, outputTokens: output_tokens = 10 } = reply;
  const item =
    'run' in reply
      ? commandItem(model, reply.run)
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.say }] };
  const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
  const whole = { id: `resp_${randomUUID()}`, model, output: [item], usage };
  return {
    whole,
    events: [
      { type: 'response.created', response: { id: whole.id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: whole },
    ],
  };
}

/** Codex gives its newer models one tool, which runs JavaScript. */
function commandItem(model: string, cmd: string): object {
  const [call_id, options] = [`call_${randomUUID()}`, JSON.stringify({ cmd })];
  return model.startsWith('gpt-5.6')
    ? { type: 'custom_tool_call', call_id, name: 'exec', input: `text((await tools.exec_command(${options})).output)` }
    : { type: 'function_call', call_id, name: 'exec_command', arguments: options };
}
