import { realpathSync } from 'node:fs';
import which from 'which';
import { Fault } from '../errors/index.ts';

export const bubblewrapRemedy = 'run "frontier setup", or install bubblewrap 0.11 or later (conda-forge has one)';

const paths = new Map<string, string>();

/** The real path of bubblewrap, or of one of the util-linux programs that set a jail up. */
export function programPath(
  name: 'bwrap' | 'mount' | 'nsenter' | 'setpriv' | 'unshare' | 'prlimit' | 'taskset' | 'setarch',
): string {
  if (!paths.has(name)) {
    const path = which.sync(name, { nothrow: true });
    if (path) paths.set(name, realpathSync(path));
    else if (name === 'bwrap')
      throw new Fault('bubblewrap-missing', 'bubblewrap is not installed', { remedy: bubblewrapRemedy });
    else throw new Fault('host-unsupported', `${name} is not on PATH`, { remedy: 'install util-linux' });
  }
  return paths.get(name)!;
}
