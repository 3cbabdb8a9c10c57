import { execFile } from 'node:child_process';
import { createReadStream, existsSync } from 'node:fs';
import { chmod, cp, mkdir, mkdtemp, readFile, readdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { z } from 'zod';
import { packWhatFits } from '../archive/index.ts';
import { DetachedJail, type Mount, homeFolder, hostRuntime, makeLastingFolders } from '../jail/index.ts';
import { removeTree, unlockTree } from '../scratch/index.ts';
import { languages, languagesOf } from '../task/index.ts';
import {
  type CommandState,
  type Sandbox,
  type SandboxCommand,
  type SandboxProvider,
  agentNetworks,
  socketMount,
} from './sandbox.ts';

const settingsSchema = z.object({
  schemaVersion: z.literal(1),
  languages: z.array(z.enum(languages)),
  memoryBytes: z.number(),
  network: z.enum(agentNetworks),
  environment: z.record(z.string(), z.string()),
});
type Settings = z.infer<typeof settingsSchema>;

/** A jail's last process ends a moment before its exit code is written. */
const exitCodeGraceMs = 500;
const longestPollMs = 200;
const resolverSettings = '/etc/resolv.conf';

/** Sandboxes that are jails on this host, each in a folder of its own under `folder`. */
export function localSandboxes(site: { folder: string; hidden: readonly string[] }): SandboxProvider {
  const folderOf = (id: string): string => resolve(site.folder, pathNameOf(id));
  const destroy = async ({ id }: { id: string }): Promise<void> => {
    const commands = join(folderOf(id), 'commands');
    for (const name of await namesIn(commands)) await new DetachedJail(join(commands, name)).kill();
    await removeTree(folderOf(id));
  };
  return {
    async create(id, { task, app = join(task.folder, 'environment'), network }) {
      await destroy({ id });
      await mkdir(folderOf(id), { recursive: true, mode: 0o700 });
      await makeLastingFolders(join(folderOf(id), 'files'), app);
      await mkdir(join(folderOf(id), 'sockets'));
      await chmod(join(folderOf(id), 'sockets'), 0o755);
      const { memoryBytes, agentEnvironment: environment } = task;
      const settings: Settings = { schemaVersion: 1, languages: languagesOf(task), memoryBytes, network, environment };
      await writeFile(join(folderOf(id), 'settings.json'), JSON.stringify(settings));
      return { kind: 'local', id };
    },
    async attach({ id }) {
      const file = join(folderOf(id), 'settings.json');
      if (!existsSync(file)) return null;
      const settings = settingsSchema.parse(JSON.parse(await readFile(file, 'utf8')));
      return new LocalSandbox(folderOf(id), settings, [site.folder, ...site.hidden]);
    },
    list: async () => (await namesIn(site.folder)).map((name) => ({ kind: 'local', id: decodeURIComponent(name) })),
    destroy,
  };
}

class LocalSandbox implements Sandbox {
  constructor(
    private readonly folder: string,
    private readonly settings: Settings,
    private readonly hidden: string[],
  ) {}

  get socketFolder(): string {
    return join(this.folder, 'sockets');
  }

  async start(name: string, { argv, environment, readOnly, programs }: SandboxCommand): Promise<void> {
    await this.stop(name);
    const runtime = await hostRuntime(this.settings.languages, this.hidden);
    const sharesNetwork = this.settings.network === 'open';
    const mounts = [
      ...runtime.mounts,
      ...(await Promise.all(Object.entries(readOnly).map(([target, source]) => this.mountOfCopy(source, target)))),
      ...Object.entries({ ...programs, [socketMount]: this.socketFolder }).map(([target, source]) =>
        bind(source, target),
      ),
      ...(sharesNetwork && existsSync(resolverSettings) ? [bind(resolverSettings, resolverSettings)] : []),
    ];
    await this.jail(name).start(
      { runtime: { ...runtime, mounts }, lastingFolders: join(this.folder, 'files'), sharesNetwork },
      {
        argv,
        cwd: '/app',
        environment: { HOME: homeFolder, LANG: 'C.UTF-8', ...this.settings.environment, ...environment },
      },
    );
  }

  async state(name: string): Promise<CommandState> {
    const jail = this.jail(name);
    if (!jail.wasStarted()) return { kind: 'not-started' };
    const deadline = performance.now() + exitCodeGraceMs;
    do {
      const exitCode = jail.exitCode();
      if (exitCode !== undefined) return { kind: 'exited', exitCode };
      if (jail.processes()) return { kind: 'running' };
      await setTimeout(2);
    } while (performance.now() < deadline);
    return { kind: 'lost' };
  }

  async wait(name: string, signal: AbortSignal): Promise<CommandState> {
    for (let pollMs = 2; ; pollMs = Math.min(pollMs * 1.2, longestPollMs)) {
      const state = await this.state(name);
      if (state.kind !== 'running') return state;
      this.jail(name).processes()?.killLargestAbove(this.settings.memoryBytes);
      await setTimeout(pollMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  stop(name: string): Promise<void> {
    return this.jail(name).kill();
  }

  async *output(name: string): AsyncIterable<Uint8Array> {
    const { outputFile } = this.jail(name);
    if (existsSync(outputFile)) yield* createReadStream(outputFile);
  }

  async snapshot(archiveFile: string): Promise<string[]> {
    const app = join(this.folder, 'files', 'app');
    await unlockTree(app);
    return packWhatFits(app, archiveFile);
  }

  /** The command outlives whoever started it, and that process's scratch folders. */
  private async mountOfCopy(original: string, target: string): Promise<Mount> {
    const source = await mkdtemp(join(this.folder, 'shown-'));
    await cp(original, source, { recursive: true, verbatimSymlinks: true });
    // Under root the agent has a uid of its own, which a strict umask would shut out.
    await promisify(execFile)('chmod', ['-R', 'a+rX', '--', source]);
    return bind(source, target);
  }

  private jail(name: string): DetachedJail {
    return new DetachedJail(join(this.folder, 'commands', pathNameOf(name)));
  }
}

function bind(source: string, target: string): Mount {
  return { kind: 'bind', source, target };
}

function pathNameOf(name: string): string {
  return encodeURIComponent(name).replaceAll('.', '%2E');
}

async function namesIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? readdir(folder) : [];
}
