import { enableCompileCache } from 'node:module';
import { setFlagsFromString } from 'node:v8';

// The launcher holds a channel open. When it is killed, this process must not go on measuring.
if (process.env.RIGBOOK_LAUNCHED) {
  delete process.env.RIGBOOK_LAUNCHED;
  const end = (): boolean => process.kill(process.pid, 'SIGKILL');
  // It may have been killed while this program was loading.
  if (process.connected === false) end();
  process.on('disconnect', end);
}

// A reader such as `head` may leave early; a run goes on without its audience.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

// Compiling is much of a short command's time. Only what is loaded after this call is cached.
enableCompileCache();
const { runCommandLine } = await import('./program.ts');
// Left alone, the engine lets a large run's heap grow to four times what it holds before it collects.
// Set after loading, since a new flag voids the code that Node brings ready-compiled.
setFlagsFromString('--heap-growing-percent=30');
const status = await runCommandLine(process.argv.slice(2));
// Idle connections and probes would keep the process waiting, so it ends once its output is out.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
);
process.exit(status);
