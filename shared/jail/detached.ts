import { once } from 'node:events';
import { closeSync, createReadStream, existsSync, realpathSync } from 'node:fs';
import { mkdir, open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { openProcess, readKernelFile, readKernelLink, untilKernel } from '../linux/index.ts';
import { openAnteroom, setupFault } from './anteroom.ts';
import { type InnerStage, isSetUp, readStatus, spawnInnerStage } from './inner-stage.ts';
import { type Command, homeFolder } from './jail.ts';
import { copyAppFor, makeFolderFor } from './ownership.ts';
import { ProcessTree, killNamespace } from './process-tree.ts';

/** Room for compilers and agent CLIs. */
export const agentLimits = { processes: 2048, descriptors: 4096, fileBytes: 2 * 2 ** 30 };
const lasting = { app: '/app', tmp: '/tmp', home: homeFolder, workspace: '/workspace' };
const shmBytes = 2 ** 30;

/** Lays out the host folders that become an agent's `/app`, `/tmp` and home. */
export async function makeLastingFolders(folder: string, app: string): Promise<void> {
  makeFolderFor('agent', folder);
  for (const name of Object.keys(lasting)) makeFolderFor('agent', join(folder, name));
  await copyAppFor('agent', app, join(folder, 'app'));
}

export interface DetachedSpec extends Pick<InnerStage, 'runtime' | 'sharesNetwork'> {
  lastingFolders: string;
}

/** An agent's jail. It outlives whoever started it, so all that is known of it is kept in a folder that it cannot see. */
export class DetachedJail {
  private readonly outputFile: string;
  private readonly statusFile: string;
  private readonly killedFile: string;

  constructor(private readonly records: string) {
    this.outputFile = join(records, 'output');
    this.statusFile = join(records, 'status');
    this.killedFile = join(records, 'killed');
  }

  async start({ runtime, lastingFolders, sharesNetwork }: DetachedSpec, command: Command): Promise<void> {
    await mkdir(this.records, { recursive: true });
    await using anteroom = await openAnteroom('agent', runtime.mounts, [
      { target: '/lasting', hostFolder: lastingFolders },
    ]);
    await using output = await open(this.outputFile, 'a');
    const earlierBytes = (await output.stat()).size;
    await using status = await open(this.statusFile, 'w');
    await rm(this.killedFile, { force: true });
    const writable = Object.entries(lasting).flatMap(([name, target]) => ['--bind', join('/lasting', name), target]);
    writable.push('--size', String(shmBytes), '--tmpfs', '/dev/shm');
    const stage: InnerStage = { anteroom, runtime, subject: 'agent', writable, limits: agentLimits, sharesNetwork };

    const monitor = spawnInnerStage(stage, command, {
      stdin: 'ignore',
      stdout: output.fd,
      stderr: output.fd,
      status: status.fd,
    });
    await once(monitor, 'spawn');
    const hasEnded = (): boolean => monitor.exitCode !== null || monitor.signalCode !== null;
    await untilKernel('for a sandbox to be set up', () => hasEnded() || isSetUp(this.status().initPid));
    // Bubblewrap reports an exit code only for a program that it did start.
    if (hasEnded() && this.exitCode() === undefined) {
      throw setupFault(await text(createReadStream(this.outputFile, { start: earlierBytes })));
    }
    monitor.unref();
  }

  wasStarted(): boolean {
    return this.status().initPid !== undefined;
  }

  /** A jail that we killed has none of its own. */
  exitCode(): number | undefined {
    return existsSync(this.killedFile) ? undefined : this.status().exitCode;
  }

  /** Null once all of the jail has ended. */
  processes(): ProcessTree | null {
    const { initPid } = this.status();
    return initPid !== undefined && this.isOurs(initPid) ? new ProcessTree(initPid) : null;
  }

  async kill(): Promise<void> {
    const { initPid } = this.status();
    const initFd = initPid === undefined ? null : openProcess(initPid);
    if (initFd === null) return;
    try {
      if (!this.isOurs(initPid!)) return;
      // A full disk must not keep an agent alive.
      if (this.exitCode() === undefined) await writeFile(this.killedFile, '').catch(() => {});
      await killNamespace(initFd);
    } finally {
      closeSync(initFd);
    }
  }

  private status(): ReturnType<typeof readStatus> {
    return readStatus(readKernelFile(this.statusFile) ?? '');
  }

  /** A pid may since have gone to another process, but only our init has our output file as its stdout. */
  private isOurs(pid: number): boolean {
    return readKernelLink(`/proc/${pid}/fd/1`) === realpathSync(this.outputFile);
  }
}
