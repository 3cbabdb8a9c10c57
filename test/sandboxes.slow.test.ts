import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readFileSync, readdirSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { unpackArchive } from '../shared/archive/index.ts';
import { Engine } from '../shared/docker/index.ts';
import { scratchFolder } from '../shared/scratch/index.ts';
import { openSite } from '../shared/site/index.ts';
import { loadTask } from '../shared/task/index.ts';
import { eventually, processesRunning } from './support/cli.ts';
import { startEngine } from './support/docker.ts';

const task = { ...(await loadTask(join(import.meta.dirname, 'fixtures/image-task'))), sourceLanguage: 'python' };
const spec = { task, network: 'model-only' };
const forever = new AbortController().signal;
const shell = (line, more = {}) => ({ argv: ['bash', '-c', line], environment: {}, readOnly: {}, ...more });

let daemon, scratch;
beforeAll(async () => {
  daemon = await startEngine();
});
afterAll(() => daemon?.[Symbol.asyncDispose]());

const siteAt = (name, patienceMs) => openSite(join(scratch.path, name), [], new Engine(daemon.address, patienceMs));

function hostFolder(name, files) {
  mkdirSync(join(scratch.path, name), { mode: 0o700 });
  for (const [file, content] of Object.entries(files))
    writeFileSync(join(scratch.path, name, file), content, { mode: 0o600 });
  return join(scratch.path, name);
}

/** What every kind of sandbox must do. */
describe.each(['local', 'docker'])('a %s sandbox', (kind) => {
  const provider = async (site = 'site') => (await siteAt(site)).sandboxes[kind];
  let handle, sandbox;
  const remake = async (changes) => {
    handle = await (await provider()).create('one', { ...spec, ...changes }, forever);
    sandbox = await (await provider()).attach(handle);
  };
  const outputOf = async (name, command) => {
    await sandbox.start(name, command);
    await sandbox.wait(name, forever);
    return text(sandbox.output(name));
  };

  beforeEach(async () => {
    scratch = await scratchFolder();
    await remake();
  });
  afterEach(async () => {
    await (await provider()).destroy(handle);
    await scratch[Symbol.asyncDispose]();
  });

  test('lets another process pick up a silent command, with its output and exit code', async () => {
    expect(await sandbox.state('agent')).toEqual({ kind: 'not-started' });
    const line = 'until [ -e go ]; do sleep 0.01; done; echo $WORD $FROM_TASK; echo err >&2; exit 7';
    await sandbox.start('agent', shell(line, { environment: { WORD: 'out' } }));
    await expect(sandbox.wait('agent', AbortSignal.timeout(300))).rejects.toThrow();

    const again = await (await provider()).attach(handle);
    expect(await again.state('agent')).toEqual({ kind: 'running' });
    await again.start('other', shell('touch go'));
    expect(await again.wait('agent', forever)).toEqual({ kind: 'exited', exitCode: 7 });
    await again.stop('agent');
    expect(await again.state('agent')).toEqual({ kind: 'exited', exitCode: 7 });
    expect(await text(again.output('agent'))).toBe('out set\nerr\n');
  });

  test('passes 10 MB of binary to a slow reader and back, though the original is removed', async () => {
    const bytes = randomBytes(10e6);
    const shown = hostFolder('shown', { bytes });
    await sandbox.start('agent', shell('cat /shown/bytes | { sleep 0.5; cat; }', { readOnly: { '/shown': shown } }));
    rmSync(shown, { recursive: true });
    await sandbox.wait('agent', forever);
    expect((await buffer(sandbox.output('agent'))).equals(bytes)).toBe(true);
  });

  test('shows no held-out file, and nothing writable that it was shown', async () => {
    const readOnly = { '/shown': hostFolder('shown', { note: 'hello\n' }) };
    const line = `cat /shown/note; touch /shown/x 2>&-; echo $?; ls '${task.folder}' /tests 2>&-`;
    expect(await outputOf('agent', shell(line, { readOnly }))).toBe('hello\n1\n');
  });

  test('keeps /app, /tmp, the home and the output from one run of a command to the next', async () => {
    await outputOf('agent', shell('echo a >a; echo b >/tmp/b; echo c >~/c; echo first'));
    expect(await outputOf('agent', shell('cat a /tmp/b ~/c'))).toBe('first\na\nb\nc\n');
  });

  test('stops a detached child too, and snapshots modes and links', async () => {
    const files = 'echo >tool; chmod 751 tool; ln -s /etc/passwd link; mkfifo pipe; mkdir -m 0 locked';
    await sandbox.start('agent', shell(`${files}; setsid sleep 7020 & sleep 7020; true`));
    await eventually(() => processesRunning('sleep', '7020')).toHaveLength(2);
    await sandbox.stop('agent');
    expect([processesRunning('sleep', '7020'), await sandbox.state('agent')]).toEqual([[], { kind: 'lost' }]);

    const app = join(scratch.path, 'app');
    await sandbox.snapshot(`${app}.tgz`);
    await unpackArchive(`${app}.tgz`, app);
    expect(readdirSync(app)).toEqual(expect.arrayContaining(['locked', 'run.sh']));
    expect([lstatSync(join(app, 'tool')).mode & 0o777, readlinkSync(join(app, 'link'))]).toEqual([
      0o751,
      '/etc/passwd',
    ]);
    expect(readFileSync(join(app, 'tool'), 'utf8')).toBe('\n');
  });

  test('can begin from a submission, which the agent may change', async () => {
    await remake({ app: hostFolder('given', { only: 'given\n' }) });
    expect(await outputOf('agent', shell('echo more >>only; ls; cat only'))).toBe('only\ngiven\nmore\n');
  });

  test('kills the process that takes too much memory, and the agent goes on', async () => {
    await remake({ task: { ...task, memoryBytes: 2 ** 26 } });
    await sandbox.start(
      'agent',
      shell(`awk 'BEGIN { s = "x"; while (length(s) < 3e8) s = s s; while (1); }'; exit $(($? - 100))`),
    );
    expect(await sandbox.wait('agent', AbortSignal.timeout(30_000))).toEqual({ kind: 'exited', exitCode: 37 });
  });

  test("is reaped without touching another site's of the same name", async () => {
    const [ours, theirs] = [await provider(), await provider('other')];
    await theirs.create('one', spec, forever);
    await sandbox.start('agent', shell('sleep 7021; true'));
    expect(await ours.list()).toEqual([handle]);
    await ours.destroy(handle);

    expect([await ours.list(), await ours.attach(handle), processesRunning('sleep', '7021')]).toEqual([[], null, []]);
    expect(await theirs.attach(handle)).not.toBeNull();
    await theirs.destroy(handle);
  });

  if (kind !== 'docker') return;
  // This engine has no bridge, so what a container can reach would prove nothing.
  test("asks the engine for the task's user and limits, and for no network", async () => {
    await remake({ task: { ...task, cpus: 1 } });
    expect(await outputOf('agent', shell('id -u'))).toBe('65534\n');
    const [{ Id }] = await daemon.docker.listContainers({ all: true, filters: { label: ['frontier.command'] } });
    const { HostConfig } = await daemon.docker.getContainer(Id).inspect();
    expect(HostConfig).toMatchObject({ NetworkMode: 'none', NanoCpus: 1e9, Memory: 2 ** 30, PidsLimit: 2048 });
  });

  test('gives a fault that may be retried while its engine is stalled, and carries on afterwards', async () => {
    const impatient = (await siteAt('site', 300)).sandboxes.docker;
    process.kill(daemon.pid, 'SIGSTOP');
    const failure = await impatient.attach(handle).catch((error) => error);
    process.kill(daemon.pid, 'SIGCONT');
    expect(failure).toMatchObject({ code: 'docker-failed', retryable: true });
    expect(await outputOf('agent', shell('cat by-image; ls -A'))).toBe('built\nby-image\nrun.sh\n');
  });
});
