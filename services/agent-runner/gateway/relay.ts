/**
 * Runs in a sandbox, as `relay SOCKET PLACEHOLDER COMMAND...`, and so imports nothing of ours. Agents speak HTTP only
 * over TCP, so it joins a loopback port to the gateway's socket. It then runs the command, with that port's address
 * wherever its arguments and variables hold the placeholder.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const retryMs = 200;
const [socketFile, placeholder, ...argv] = process.argv.slice(2) as [string, string, ...string[]];

// Agents clean up with the likes of `pkill node`.
process.title = 'gateway-relay';
(await reachGateway(() => true))!.destroy();

const server = createServer({ noDelay: true }, (agent) => void relay(agent)).listen(0, '127.0.0.1');
await once(server, 'listening');
const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const filled = (text = ''): string => text.replaceAll(placeholder, address);
const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, filled(value)]));
const [program, ...args] = argv.map((argument) => filled(argument));
spawn(program!, args, { env, stdio: 'inherit' }).on('exit', (code, signal) =>
  process.exit(code ?? 128 + constants.signals[signal!]),
);

async function relay(agent: Socket): Promise<void> {
  agent.on('error', () => {});
  const gateway = await reachGateway(() => !agent.destroyed);
  if (!gateway) return;
  gateway.on('error', () => agent.destroy());
  agent.on('close', () => gateway.destroy());
  agent.pipe(gateway).pipe(agent);
}

/** While no runner is up, a call waits for the next. */
async function reachGateway(isWanted: () => boolean): Promise<Socket | null> {
  for (; isWanted(); await sleep(retryMs)) {
    const socket = connect(socketFile);
    if (await once(socket, 'connect').catch(() => null)) return socket;
  }
  return null;
}
