import { embedder } from "../embedding.ts";
import { serve } from "../rpc.ts";
import { portOf } from "./threads.ts";

serve(portOf(self), embedder(globalThis));
