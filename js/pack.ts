/** The address of each file of a model pack. A bundler renames them, and keeps no folder. */
export interface Pack {
  manifest: string;
  graph: string;
  weights: string;
  /** The shipped pack, which is loaded too if this one has no reader. */
  reader?: Pack;
}

/** How much of the model's weights has been read. */
export interface LoadProgress {
  bytes: number;
  totalBytes: number;
}

export function packIn(folder: URL): Pack {
  const file = (name: string) => new URL(name, folder.href.replace(/\/?$/, "/")).href;
  return {
    manifest: file("pack.json"),
    graph: file("model.onnx"),
    weights: file("weights.bin"),
  };
}
