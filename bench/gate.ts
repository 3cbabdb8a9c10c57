/** Usage: gate.js TASK SUBMISSION. Prints the seconds and the peak megabytes that loading and verifying took. */
import { verify } from '../services/verifier/index.ts';
import { scratchFolder } from '../shared/scratch/index.ts';
import { loadTask } from '../shared/task/index.ts';
import { quietContext } from './protocols.ts';

await using build = await scratchFolder();
const start = performance.now();
const verification = await verify(await loadTask(process.argv[2]!), process.argv[3]!, build.path, quietContext);
if (verification.kind === 'rejected') throw new Error(verification.verdict.reason);
console.log(((performance.now() - start) / 1000).toFixed(2), Math.round(process.resourceUsage().maxRSS / 1024));
