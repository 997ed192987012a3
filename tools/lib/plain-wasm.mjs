const SECTION = { imports: 2, exports: 7, code: 10 };
const [NO_LOCALS, NOP, END] = [0x00, 0x01, 0x0b];
/** How the names of the only functions with relaxed SIMD instructions begin: see `src/embed/kernel/relaxed`. */
const KERNELS = "relaxed_simd_";

/**
 * The module for engines without relaxed SIMD: the same one, with those kernels emptied, so that the core falls back to
 * its plain one. Compiling twice would take twice as long, and give each module bindings with different names.
 * @param {Uint8Array} relaxed
 */
export function withoutRelaxedSimd(relaxed) {
  const module = new Uint8Array(relaxed);
  let at = 0;
  const number = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = module[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  const sized = () => {
    const size = number();
    at += size;
    return module.subarray(at - size, at);
  };
  /** Moves into a section, and returns how many entries it has. @param {number} id */
  const enter = (id) => {
    for (at = 8; at < module.length && module[at++] !== id; ) sized();
    number();
    return number();
  };

  const exported = Array.from({ length: enter(SECTION.exports) }, () => ({
    name: new TextDecoder().decode(sized()),
    kind: number(),
    index: number(),
  }));
  const kernels = exported.filter(({ name }) => name.startsWith(KERNELS));
  if (kernels.length === 0) throw new Error(`the module exports no ${KERNELS} function`);
  for (const kernel of kernels) {
    // Functions are numbered from the imported ones on, and wasm-bindgen imports nothing else.
    const position = kernel.index - enter(SECTION.imports);
    enter(SECTION.code);
    for (let skipped = 0; skipped < position; skipped++) sized();
    sized().fill(NOP).fill(NO_LOCALS, 0, 1).fill(END, -1);
  }
  if (!WebAssembly.validate(module)) throw new Error("relaxed SIMD has leaked out of its kernels");
  return module;
}
