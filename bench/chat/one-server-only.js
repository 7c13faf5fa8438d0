// Loaded into promptfoo, which reports even that its telemetry is off: it may reach only the bench's server.
import { Socket } from 'node:net';

const { hostname, port } = new URL(process.env.OLLAMA_BASE_URL);
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [target] = args.flat();
  if (target?.host === hostname && String(target.port) === port) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error('The benchmark allows no other server')));
  return this;
};
