import { embedder } from "../embedding.ts";
import { serve } from "../rpc.ts";
import { holdLifeline, portOf } from "./threads.ts";

serve(portOf(self), embedder(globalThis));
holdLifeline();
