// The default model for onnxruntime. It is written with onnxruntime's own fused operators, which is the form that its
// optimiser aims for, and it shares our shortcut: after the last attention, only the first token goes on.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import proto from "onnx-proto";

const { AttributeProto, ModelProto, TensorProto } = proto.onnx;
const { FLOAT, INT8, INT64 } = TensorProto.DataType;
const POSITIONS = 128;
const FUSED = ["DynamicQuantizeMatMul", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding", "SkipLayerNormalization"];

/**
 * @param {string} folder a ModernBERT model in bfloat16
 * @param {"f32" | "int8"} precision of the linear layers
 */
export async function modernBertGraph(folder, precision) {
  const config = JSON.parse(await readFile(join(folder, "config.json"), "utf8"));
  const read = await tensorReader(join(folder, "model.safetensors"));
  const { hidden_size: width, num_attention_heads: heads, intermediate_size: inner, norm_eps: epsilon } = config;
  const { graph, constant, node } = graphWriter();
  const integers = (/** @type {number[]} */ ...values) => constant(BigInt64Array.from(values, BigInt), [values.length]);
  const [zero, one] = [integers(0), integers(1)];
  const gains = (/** @type {string} */ name) => constant(read(`${name}.weight`), [width]);

  /** @type {(input: string, name: string, inputs: number, from?: number, outputs?: number) => string} */
  const linear = (input, name, inputs, from = 0, outputs = width) => {
    const rows = read(`${name}.weight`).subarray(from * inputs, (from + outputs) * inputs);
    const weights = rows.map((_, at) => rows[(at % outputs) * inputs + Math.floor(at / outputs)] ?? 0);
    if (precision === "f32") return node("MatMul", [input, constant(weights, [inputs, outputs])]);
    const peak = (/** @type {number} */ row) =>
      Math.max(...rows.subarray(row * inputs, (row + 1) * inputs).map(Math.abs));
    const scales = Float32Array.from({ length: outputs }, (_, row) => peak(row) / 127);
    const rounded = new Int8Array(weights.map((weight, at) => Math.round(weight / (scales[at % outputs] ?? 1))));
    return node("DynamicQuantizeMatMul", [input, constant(rounded, [inputs, outputs]), constant(scales, [outputs])]);
  };
  /** @type {(rows: string, change: string, name: string) => [normed: string, sum: string]} */
  const addAndNorm = (rows, change, name) => {
    const normed = node("SkipLayerNormalization", [rows, change, gains(name)], { epsilon }, ["", "", `${name}.sum`]);
    return [normed, `${name}.sum`];
  };
  const half = width / heads / 2;
  const rotations = (/** @type {number} */ theta) =>
    [Math.cos, Math.sin].map((wave) => {
      const value = (/** @type {number} */ at) => wave(Math.floor(at / half) / theta ** ((at % half) / half));
      return constant(
        Float32Array.from({ length: POSITIONS * half }, (_, at) => value(at)),
        [POSITIONS, half],
      );
    });
  const [global, local] = [rotations(config.global_rope_theta), rotations(config.local_rope_theta)];
  const distant = (/** @type {number} */ at) =>
    Math.abs(Math.floor(at / POSITIONS) - (at % POSITIONS)) > config.local_attention / 2;
  const windows = Float32Array.from({ length: POSITIONS ** 2 }, (_, at) => (distant(at) ? -1e9 : 0));
  const length = node("Gather", [node("Shape", ["input_ids"]), integers(1, 1)]);
  const window = node("Slice", [
    constant(windows, [1, 1, POSITIONS, POSITIONS]),
    integers(0, 0),
    length,
    integers(2, 3),
  ]);
  const first = (/** @type {string} */ rows) => node("Slice", [rows, zero, one, one]);

  const table = constant(read("embeddings.tok_embeddings.weight"), [config.vocab_size, width]);
  let rows = node("LayerNormalization", [node("Gather", [table, "input_ids"]), gains("embeddings.norm")], { epsilon });
  let normed = rows;
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `layers.${layer}`;
    const [isGlobal, isLast] = [
      layer % config.global_attn_every_n_layers === 0,
      layer + 1 === config.num_hidden_layers,
    ];
    const part = (/** @type {number} */ index) => linear(normed, `${name}.attn.Wqkv`, width, index * width);
    const turned = (/** @type {number} */ index) =>
      node("RotaryEmbedding", [part(index), zero, ...(isGlobal ? global : local)], { num_heads: BigInt(heads) });
    const inputs = [turned(0), turned(1), part(2), ...(isGlobal ? [] : ["", "", window])];
    let mixed = node("MultiHeadAttention", inputs, { num_heads: BigInt(heads) });
    if (isLast) [mixed, rows] = [first(mixed), first(rows)];
    [normed, rows] = addAndNorm(rows, linear(mixed, `${name}.attn.Wo`, width), `${name}.mlp_norm`);
    const gates = node("QuickGelu", [linear(normed, `${name}.mlp.Wi`, width, 0, inner)], { alpha: 1 });
    const gated = node("Mul", [gates, linear(normed, `${name}.mlp.Wi`, width, inner, inner)]);
    const next = isLast ? "final_norm" : `layers.${layer + 1}.attn_norm`;
    [normed, rows] = addAndNorm(rows, linear(gated, `${name}.mlp.Wo`, inner), next);
  }
  const shape = { dim: [{ dimValue: 1 }, { dimParam: "tokens" }] };
  const input = [{ name: "input_ids", type: { tensorType: { elemType: INT64, shape } } }];
  const output = [{ name: normed, type: { tensorType: { elemType: FLOAT } } }];
  const opsetImport = [{ version: 17 }, { domain: "com.microsoft", version: 1 }];
  return ModelProto.encode({ irVersion: 8, opsetImport, graph: { ...graph, input, output } }).finish();
}

function graphWriter() {
  /** @type {{ name: string, node: object[], initializer: object[] }} */
  const graph = { name: "encoder", node: [], initializer: [] };
  return {
    graph,
    /** @type {(values: Float32Array | Int8Array | BigInt64Array, dims: number[]) => string} */
    constant(values, dims) {
      const name = `constant.${graph.initializer.length}`;
      const dataType = { 1: INT8, 4: FLOAT, 8: INT64 }[values.BYTES_PER_ELEMENT];
      graph.initializer.push({ name, dims, dataType, rawData: new Uint8Array(values.buffer) });
      return name;
    },
    /** @type {(opType: string, input: string[], attributes?: Record<string, number | bigint>, more?: string[]) => string} */
    node(opType, input, attributes = {}, more = []) {
      const name = `${opType}.${graph.node.length}`;
      const attribute = Object.entries(attributes).map(([name, value]) =>
        typeof value === "bigint"
          ? { name, type: AttributeProto.AttributeType.INT, i: Number(value) }
          : { name, type: AttributeProto.AttributeType.FLOAT, f: value },
      );
      const domain = FUSED.includes(opType) ? "com.microsoft" : "";
      graph.node.push({ name, opType, domain, input, output: [name, ...more], attribute });
      return name;
    },
  };
}

/** @param {string} path */
async function tensorReader(path) {
  const file = await readFile(path);
  const start = 8 + file.readUInt32LE(0);
  const header = JSON.parse(file.toString("utf8", 8, start));
  return (/** @type {string} */ name) => {
    const [from, to] = header[name].data_offsets;
    const halves = new Uint16Array(file.buffer, file.byteOffset + start + from, (to - from) / 2);
    return new Float32Array(new Uint32Array(halves).map((half) => half << 16).buffer);
  };
}
