import { parentPort } from "node:worker_threads";
import { embedder } from "../embedding.ts";
import { serve } from "../rpc.ts";
import { host } from "./host.ts";

serve(
  { post: (message) => parentPort?.postMessage(message), listen: (receive) => parentPort?.on("message", receive) },
  embedder(host),
);
