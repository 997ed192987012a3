import { MessageChannel, type MessagePort, receiveMessageOnPort, type Worker } from "node:worker_threads";
import type { OwnerThread } from "../supervisor.ts";
import { onDeath, portOf, startWorker } from "./threads.ts";

let shared: { worker: Worker; busy: Set<MessagePort> } | undefined;

/** A channel to the thread that owns this process's stores, which is started if need be. */
export function ownerThread(): OwnerThread {
  shared ??= start();
  const { worker, busy } = shared;
  const { port1: port, port2 } = new MessageChannel();
  worker.postMessage(port2, [port2]);
  let unwatch = () => {};
  const keepAlive = (wanted: boolean) => {
    if (wanted) busy.add(port);
    else busy.delete(port);
    if (busy.size > 0) worker.ref();
    else worker.unref();
  };
  return {
    ...portOf(port),
    listen: (receive) => port.on("message", receive).unref(),
    onCrash(handle) {
      unwatch = onDeath(worker, (cause) => {
        // Its last words, which say more, may not have been delivered yet.
        for (let last = receiveMessageOnPort(port); last; last = receiveMessageOnPort(port)) {
          port.emit("message", last.message);
        }
        setImmediate(handle, cause);
      });
    },
    keepAlive,
    stop() {
      unwatch();
      keepAlive(false);
      port.close();
    },
    kill: () => retire(worker),
  };
}

function start() {
  const worker = startWorker("./node-worker.js").setMaxListeners(0);
  onDeath(worker, () => retire(worker));
  return { worker, busy: new Set<MessagePort>() };
}

function retire(worker: Worker): void {
  if (shared?.worker === worker) shared = undefined;
}
