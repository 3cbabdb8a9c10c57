import pino, { type Logger } from 'pino';
import { InputError } from '../errors/index.ts';

export type { Logger };

/** JSON lines, to a file or else to stderr. They are written at once, so a crash loses none. */
export function openLog(file?: string): Logger {
  const level = process.env.FRONTIER_LOG_LEVEL || 'info';
  const levels = [...Object.keys(pino.levels.values), 'silent'];
  if (!levels.includes(level)) throw new InputError(`FRONTIER_LOG_LEVEL: use one of ${levels.join(', ')}`);
  const destination = pino.destination({ dest: file ?? process.stderr.fd, sync: true });
  return pino({ level, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}
