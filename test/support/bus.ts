import { connectBus, findServerProgram, startPrivateServer } from '../../shared/bus/index.ts';
import { scratchFolder } from '../../shared/scratch/index.ts';

export async function serverProgram() {
  const program = await findServerProgram();
  if (!program) throw new Error('these tests need nats-server; run "frontier setup"');
  return program.path;
}

/** A real nats-server in a scratch folder, and a connection as its operator. */
export async function startBus() {
  const scratch = await scratchFolder();
  const server = await startPrivateServer(await serverProgram(), scratch.path);
  const connections = [];
  const connect = async (user) => {
    connections.push(await connectBus(server.urlOf(user)));
    return connections.at(-1);
  };
  return {
    folder: scratch.path,
    urlOf: server.urlOf,
    connect,
    operator: await connect('operator'),
    async [Symbol.asyncDispose]() {
      for (const resource of [...connections, server, scratch]) await resource[Symbol.asyncDispose]();
    },
  };
}

/** The first entry, from each trial's latest on, that meets a condition. */
export async function entryWhere(bus, trials, condition) {
  for await (const entry of await bus.trials.follow(trials, AbortSignal.timeout(60_000))) {
    if (condition(entry)) return entry;
  }
}
