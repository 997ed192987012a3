import initialise, { type Model, ModelLoader } from "./wasm/aforesaid.js";

/** How files are read: `globalThis` in a browser. A `.wasm` file must come with the type `application/wasm`. */
export interface Host {
  fetch(url: URL): Promise<Response>;
}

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
  const file = WebAssembly.validate(RELAXED_SIMD_PROBE) ? "aforesaid-relaxed.wasm" : "aforesaid.wasm";
  const module = compiled ?? (await WebAssembly.compileStreaming(host.fetch(new URL(file, import.meta.url))));
  await initialise({ module_or_path: module });
  return module;
}

/** Streams the pack in `folder` into the core, which must have been started. */
export async function loadModel(folder: URL, host: Host): Promise<Model> {
  const base = folder.href.replace(/\/?$/, "/");
  const read = async <T>(file: string, take: (response: Response) => Promise<T>): Promise<T> => {
    try {
      const response = await host.fetch(new URL(file, base));
      if (!response.ok) throw new Error(`status ${response.status}`);
      return await take(response);
    } catch (error) {
      throw unavailable(base + file, error as Error);
    }
  };
  const bytes = (file: string) => read(file, async (response) => new Uint8Array(await response.arrayBuffer()));
  // A pack embeds without these, and whatever needs one says so.
  const fitted = ["classifier", "gate"].map((name) =>
    read(`${name}.json`, async (response) => ({ name, json: await response.text() })).catch(() => undefined),
  );

  const loader = new ModelLoader(...(await Promise.all([bytes("pack.json"), bytes("model.onnx")])));
  try {
    await read("weights.bin", (response) => pour(response, loader));
  } catch (error) {
    loader.free();
    throw error;
  }
  for (const file of await Promise.all(fitted)) {
    if (file) loader.addFitted(file.name, file.json);
  }
  return loader.finish();
}

/** Through one buffer where it can: touching fresh memory for every chunk costs as much as the download. */
async function pour({ body }: Response, loader: ModelLoader): Promise<void> {
  if (!body) return;
  let reader: ReadableStreamBYOBReader;
  try {
    reader = body.getReader({ mode: "byob" });
  } catch {
    // Not every browser gives a response a byte stream.
    return body.pipeTo(new WritableStream({ write: (chunk) => loader.append(chunk) }));
  }
  for (let read = await reader.read(new Uint8Array(CHUNK_BYTES)); !read.done; ) {
    loader.append(read.value);
    read = await reader.read(new Uint8Array(read.value.buffer));
  }
}

function unavailable(file: string, cause: Error): Error {
  if (cause.name === "AforesaidError") return cause;
  const error = new Error(`the model cannot be used: ${file}: ${cause.message}`, { cause });
  return Object.assign(error, { name: "AforesaidError", code: "model_unavailable" });
}
