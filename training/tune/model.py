"""ModernBERT with low-rank differences on its linear layers, over texts laid end to end."""

import json
from itertools import accumulate
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

# The layers below this stay as published, so the encoder and the reader share them in a pack.
FIRST_TUNED_LAYER = 2
LINEARS = ("attn.Wqkv", "attn.Wo", "mlp.Wi", "mlp.Wo")


class Body(nn.Module):
    """The first `layers` layers of a published model, and a linear head with `outputs` outputs.

    The linear layers multiply in the type `products`. All else is in 32 bits.
    """

    def __init__(self, folder: Path, outputs: int, rank: int, layers: int | None, products: torch.dtype) -> None:
        super().__init__()
        self.config = json.loads((folder / "config.json").read_text())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.published = {
            name: tensor.to(products if name.removesuffix(".weight").endswith(LINEARS) else torch.float32)
            for name, tensor in load_file(folder / "model.safetensors").items()
        }
        self.layers: int = layers or self.config["num_hidden_layers"]
        self.tuned = [f"layers.{layer}.{part}" for layer in range(FIRST_TUNED_LAYER, self.layers) for part in LINEARS]
        shapes = [self.published[f"{name}.weight"].shape for name in self.tuned]
        self.down = nn.ParameterList(torch.randn(rank, inputs) / inputs**0.5 for _, inputs in shapes)
        self.up = nn.ParameterList(torch.zeros(rows, rank) for rows, _ in shapes)
        self.head = nn.Linear(self.config["hidden_size"], outputs)

    def forward(self, texts: list[list[int]], first_only: bool = False) -> Tensor:
        """A row for each token, or for each text's first."""
        lengths = [len(text) for text in texts]
        tokens = torch.tensor([token for text in texts for token in text])
        rows = self.norm("embeddings.norm", self.published["embeddings.tok_embeddings.weight"][tokens])
        layout = Layout(lengths)
        for layer in range(self.layers):
            name = f"layers.{layer}"
            normed = self.norm(f"{name}.attn_norm", rows) if layer else rows
            mixed = self.attend(layer, self.linear(f"{name}.attn.Wqkv", normed), layout)
            if first_only and layer + 1 == self.layers:
                rows, mixed = rows[layout.starts], mixed[layout.starts]
            rows = rows + self.linear(f"{name}.attn.Wo", mixed)
            gates, values = self.linear(f"{name}.mlp.Wi", self.norm(f"{name}.mlp_norm", rows)).chunk(2, -1)
            rows = rows + self.linear(f"{name}.mlp.Wo", functional.silu(gates) * values)
        return self.norm("final_norm", rows)

    def norm(self, name: str, rows: Tensor) -> Tensor:
        return functional.layer_norm(
            rows, rows.shape[-1:], self.published[f"{name}.weight"], eps=self.config["norm_eps"]
        )

    def linear(self, name: str, rows: Tensor) -> Tensor:
        weight = self.published[f"{name}.weight"]
        if name not in self.tuned:
            return (rows.to(weight) @ weight.T).float()
        index = self.tuned.index(name)
        return LowRank.apply(rows.to(weight), weight, self.up[index].to(weight), self.down[index].to(weight)).float()

    def attend(self, layer: int, rows: Tensor, layout: "Layout") -> Tensor:
        config = self.config
        is_global = layer % config["global_attn_every_n_layers"] == 0
        theta = config["global_rope_theta" if is_global else "local_rope_theta"]
        queries, keys, values = rows.view(len(rows), 3, config["num_attention_heads"], -1).unbind(1)
        half = queries.shape[-1] // 2
        angles = layout.positions[:, None, None] / theta ** (torch.arange(half) / half)
        cosines, sines = angles.cos(), angles.sin()

        def rotated(heads: Tensor) -> Tensor:
            low, high = heads.chunk(2, -1)
            return torch.cat([low * cosines - high * sines, high * cosines + low * sines], -1)

        runs = zip(*(part.split(layout.sizes) for part in (rotated(queries), rotated(keys), values)), strict=True)
        mixed = [
            functional.scaled_dot_product_attention(
                *(part.transpose(0, 1)[None] for part in run),
                attn_mask=same_text if is_global else same_text & (distances <= config["local_attention"] // 2),
            )[0].transpose(0, 1)
            for run, (same_text, distances) in zip(runs, layout.masks, strict=True)
        ]
        return torch.cat(mixed).flatten(1)

    def difference(self) -> dict[str, Tensor]:
        """What the packer adds to the published model: `up @ down` for each layer, and the head."""
        tensors = {"head.weight": self.head.weight.detach(), "head.bias": self.head.bias.detach()}
        for name, up, down in zip(self.tuned, self.up, self.down, strict=True):
            tensors |= {f"{name}.up": up.detach().half(), f"{name}.down": down.detach().half()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        self.head.load_state_dict({"weight": tensors["head.weight"], "bias": tensors["head.bias"]})
        for name, up, down in zip(self.tuned, self.up, self.down, strict=True):
            up.data, down.data = tensors[f"{name}.up"].float(), tensors[f"{name}.down"].float()


class LowRank(torch.autograd.Function):
    """`rows @ (weight + up @ down).T`, without the costly gradient of the whole matrix."""

    @staticmethod
    def forward(context: torch.autograd.Function, rows: Tensor, weight: Tensor, up: Tensor, down: Tensor) -> Tensor:
        merged = torch.addmm(weight, up, down)
        context.save_for_backward(rows, merged, up, down)
        return rows @ merged.T

    @staticmethod
    def backward(context: torch.autograd.Function, gradient: Tensor) -> tuple[Tensor, None, Tensor, Tensor]:
        rows, merged, up, down = context.saved_tensors
        return gradient @ merged, None, gradient.T @ (rows @ down.T), (gradient @ up).T @ rows


class Layout:
    """Texts in runs of about `RUN` tokens. Attention is computed a run at a time, and masked to each text."""

    RUN = 96

    def __init__(self, lengths: list[int]) -> None:
        self.starts = torch.tensor([0, *accumulate(lengths[:-1])])
        self.positions = torch.cat([torch.arange(length) for length in lengths])
        self.sizes: list[int] = []
        for length in lengths:
            if self.sizes and self.sizes[-1] + length <= self.RUN:
                self.sizes[-1] += length
            else:
                self.sizes.append(length)
        owners = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
        self.masks = [
            (owner[:, None] == owner, (position[:, None] - position).abs())
            for owner, position in zip(owners.split(self.sizes), self.positions.split(self.sizes), strict=True)
        ]
