import { type LoadProgress, type Pack, packIn } from "./pack.ts";
import initialise, { type Model, ModelLoader } from "./wasm/aforesaid.js";

/** How files are read: `globalThis` in a browser. A `.wasm` file must come with the type `application/wasm`. */
export interface Host {
  fetch(url: URL): Promise<Response>;
}

type PackFile = Exclude<keyof Pack, "reader">;

const CHUNK_BYTES = 1024 * 1024;

/** A module whose one function calls `i32x4.relaxed_dot_i8x16_i7x16_add_s` on three copies of its argument. */
// biome-ignore format: one section a line
const RELAXED_SIMD_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 6, 1, 96, 1, 123, 1, 123,
  3, 2, 1, 0,
  10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 147, 2, 11,
);

/**
 * Starts the core in this thread. The result can be posted to a worker and passed in there, which saves compiling
 * it again.
 */
export async function instantiate(host: Host, compiled?: WebAssembly.Module): Promise<WebAssembly.Module> {
  // Bundlers find a file only by its literal name.
  const file = WebAssembly.validate(RELAXED_SIMD_PROBE)
    ? new URL("./aforesaid-relaxed.wasm", import.meta.url)
    : new URL("./aforesaid.wasm", import.meta.url);
  const module = compiled ?? (await WebAssembly.compileStreaming(host.fetch(file)));
  await initialise({ module_or_path: module });
  return module;
}

/** Streams a pack, or the one in a folder, into the core, which must have been started. */
export async function loadModel(
  source: Pack | URL,
  host: Host,
  onProgress?: (progress: LoadProgress) => void,
): Promise<Model> {
  const pack = source instanceof URL ? packIn(source) : source;
  const read = async <T>(file: PackFile, take: (response: Response) => Promise<T>): Promise<T> => {
    try {
      const response = await host.fetch(new URL(pack[file]));
      if (!response.ok) throw new Error(`status ${response.status}`);
      return await take(response);
    } catch (error) {
      throw unavailable(pack[file], error as Error);
    }
  };
  const whole = (file: PackFile) => read(file, async (response) => new Uint8Array(await response.arrayBuffer()));

  const [manifest, graph] = await Promise.all([whole("manifest"), whole("graph")]);
  const loader = new ModelLoader(manifest, graph);
  const totalBytes: number = JSON.parse(new TextDecoder().decode(manifest)).weights.bytes;
  let [bytes, reported] = [0, 0];
  const append = (chunk: Uint8Array) => {
    loader.append(chunk);
    bytes += chunk.length;
    if (bytes - reported < CHUNK_BYTES && bytes < totalBytes) return;
    reported = bytes;
    onProgress?.({ bytes, totalBytes });
  };
  try {
    onProgress?.({ bytes, totalBytes });
    await read("weights", (response) => streamBody(response, append));
  } catch (error) {
    loader.free();
    throw error;
  }
  const model = loader.finish();
  return model.isTuned || !pack.reader ? model : model.readingWith(await loadModel(pack.reader, host));
}

/** Through one buffer where it can: touching fresh memory for every chunk costs as much as the download. */
async function streamBody({ body }: Response, write: (chunk: Uint8Array) => void): Promise<void> {
  if (!body) return;
  let reader: ReadableStreamBYOBReader;
  try {
    reader = body.getReader({ mode: "byob" });
  } catch {
    // Not every browser gives a response a byte stream.
    return body.pipeTo(new WritableStream({ write }));
  }
  for (let read = await reader.read(new Uint8Array(CHUNK_BYTES)); !read.done; ) {
    write(read.value);
    read = await reader.read(new Uint8Array(read.value.buffer));
  }
}

function unavailable(file: string, cause: Error): Error {
  if (cause.name === "AforesaidError") return cause;
  const error = new Error(`the model cannot be used: ${file}: ${cause.message}`, { cause });
  return Object.assign(error, { name: "AforesaidError", code: "model_unavailable" });
}
