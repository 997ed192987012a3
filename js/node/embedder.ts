import { parentPort } from "node:worker_threads";
import { embedder } from "../embedding.ts";
import { serve } from "../rpc.ts";
import { host } from "./host.ts";
import { portOf } from "./threads.ts";

if (parentPort) serve(portOf(parentPort), embedder(host));
