import { type Command, type JailedProcess, homeFolder } from '../jail/index.ts';
import { ProtocolError, type Reply, readReply } from './reply.ts';
import { SideFailure } from './side-failure.ts';
import type { Side } from './side.ts';

/** The published limits. The first reply may have to wait for a compiler. */
const firstReplyMs = 180_000;
const laterReplyMs = 30_000;

const callEnvironment = { HOME: homeFolder, LANG: 'C.UTF-8', LC_ALL: 'C.UTF-8', TZ: 'UTC' };
const lineFeed = 0x0a;

export interface SessionOptions {
  environment?: Record<string, string>;
  /** Runs in place of the side's launcher. */
  command?: Command;
  pausable?: boolean;
  /** Later sessions start from the files that this one writes. */
  keepFiles?: boolean;
}

/** A reply that has not been read yet, so that reading it can wait until the clock has stopped. */
export interface RawReply {
  id: number;
  line: Buffer;
  elapsedNs: number;
}

/** One long-lived process of a call-style side. A call throws a `SideFailure` if the side breaks. */
export interface CallSession extends AsyncDisposable {
  process: JailedProcess;
  /** `args` is the argument list as it goes on the wire. */
  send(args: string): Promise<RawReply>;
}

export async function startSession(side: Side, options: SessionOptions = {}): Promise<CallSession> {
  const { argv, cwd, environment } = options.command ?? { argv: side.argv, cwd: '/app', environment: callEnvironment };
  const cell = side.jail.openCell({ keep: options.keepFiles ? ['app', 'tmp', 'home'] : [] });
  const process = await cell.launch({ argv, cwd, environment: { ...environment, ...options.environment } }, options);
  let sent = 0;
  let leftover: Buffer = Buffer.alloc(0);
  return {
    process,
    async send(args) {
      if (leftover.toString('latin1').trim() !== '')
        throw new SideFailure('wrote more than its reply', leftover.toString());
      const id = ++sent;
      const request = Buffer.from(`{"id": ${id}, "op": "run", "call": "entry", "args": ${args}}\n`, 'latin1');
      const { stop, stdout, stderr, elapsedNs } = await process.ask(request, id === 1 ? firstReplyMs : laterReplyMs);
      if (stop.kind !== 'line') throw SideFailure.of(stop, stderr);
      const end = stdout.indexOf(lineFeed);
      leftover = stdout.subarray(end + 1);
      return { id, line: stdout.subarray(0, end), elapsedNs };
    },
    async [Symbol.asyncDispose]() {
      await process[Symbol.asyncDispose]();
      await cell[Symbol.asyncDispose]();
    },
  };
}

export function replyOf({ line, id }: RawReply, observesArguments: boolean): Reply {
  try {
    return readReply(line, id, observesArguments);
  } catch (error) {
    throw error instanceof ProtocolError ? new SideFailure(error.message, line.toString()) : error;
  }
}
