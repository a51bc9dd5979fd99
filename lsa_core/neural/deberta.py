"""DeBERTa's published weights as the graph that `entailment` runs (He and others, 2021)."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from lsa_core.neural.entailment import LAYERS, MOST_PIECES, WIDTH, PairPieces
from lsa_core.neural.graph import Graph, Weights, in_8_bits, weight_and_bias

DEPTH, HEADS, EPSILON = 12, 6, 1e-7
# Attention adds up three products: of two pieces, and of each piece with their distance.
ATTENTION_SCALE = (3 * WIDTH // HEADS) ** -0.5
# Shows the quantiser how large each column gets. Any mixed prose will do.
SAMPLE = (
    "The Earth's axis is tilted by 23.5 degrees, so the Sun stands higher in June. "
    'i think its becuase they dont get no light. "It was late," she said; nobody had noticed '
    "(or cared). Prices rise when more people want a thing than can have it.",
    "We have seasons because the Earth is not closer to the Sun in summer, and prices fall.",
)


def convert(published: Path, folder: Path) -> None:
    pieces = PairPieces(shutil.copyfile(published / "tokenizer.json", folder / "tokenizer.json"))
    with safe_open(published / "model.safetensors", "np") as file:
        graph = in_8_bits(partial(write, file.get_tensor), {"pieces": pieces.pair(*SAMPLE)})
    (folder / "entailment.onnx").write_bytes(graph)


def write(weights: Weights, graph: Graph) -> None:
    """From the pieces of one pair of texts to their vectors at the LAYERS, and the verdict."""
    pieces = graph.input("pieces", np.int64, 1, "pieces")
    vectors = graph.embedding(weights("deberta.embeddings.word_embeddings.weight"), pieces)
    norm = weight_and_bias(weights, "deberta.embeddings.LayerNorm")
    vectors = graph.node("LayerNormalization", vectors, *norm, epsilon=EPSILON)
    distances = _Distances(graph, weights, pieces)
    for layer in range(DEPTH):
        if layer in LAYERS:
            graph.output(f"layer{layer}", vectors)
        vectors = _layer(graph, weights, layer, vectors, distances)
    first = graph.node("Gather", vectors, np.int64(0), axis=1)
    pooled = graph.node("Gemm", first, *weight_and_bias(weights, "pooler.dense"), transB=1)
    pooled = graph.node("com.microsoft.Gelu", pooled)
    logits = graph.node("Gemm", pooled, *weight_and_bias(weights, "classifier"), transB=1)
    graph.output("verdict", graph.node("LogSoftmax", logits, axis=-1))


class _Distances:
    """DeBERTa knows no places, only how far apart two pieces are."""

    def __init__(self, graph: Graph, weights: Weights, pieces: str) -> None:
        self._graph = graph
        table = weights("deberta.encoder.rel_embeddings.weight")
        gain, bias = weight_and_bias(weights, "deberta.encoder.LayerNorm")
        centred = table - table.mean(axis=1, keepdims=True)
        table = centred / np.sqrt(centred.var(axis=1, keepdims=True) + EPSILON) * gain + bias
        # Up to MOST_PIECES each distance has a row of its own. The middle row is for none.
        middle = len(table) // 2
        self.vectors = table[middle - MOST_PIECES : middle + MOST_PIECES + 1]
        self._length = graph.node("Shape", pieces, start=1)
        self._reach = [graph.node(op, _ints(MOST_PIECES), self._length) for op in ("Sub", "Add")]
        self._rows = graph.node("Concat", _ints(1, HEADS), self._length, _ints(-1), axis=0)

    def attention(self, pieces: str, by_distance: np.ndarray) -> str:
        """For each head, at [i, j]: piece i times the vector of the distance j − i."""
        node = self._graph.node
        table = by_distance.reshape(-1, HEADS, WIDTH // HEADS).transpose(1, 2, 0) * ATTENTION_SCALE
        by_head = node("Reshape", pieces, _ints(1, -1, HEADS, WIDTH // HEADS))
        by_head = node("Transpose", by_head, perm=[0, 2, 1, 3])
        products = node("MatMul", by_head, node("Slice", table, *self._reach, _ints(2)))
        # Read again in rows that are one shorter, each row lies one further along than the last,
        # which is much quicker than looking up each product (Huang and others, 2018).
        flat = node("Reshape", products, _ints(1, HEADS, -1))
        flat = node("Slice", flat, self._length, _ints(2 * MOST_PIECES**2), _ints(2))
        return node("Slice", node("Reshape", flat, self._rows), _ints(0), self._length, _ints(3))


def _layer(graph: Graph, weights: Weights, number: int, vectors: str, distances: _Distances) -> str:
    def pair(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weight_and_bias(weights, f"deberta.encoder.layer.{number}.{name}")

    def add_and_norm(first: str, second: str, name: str) -> str:
        # onnxruntime would fuse an Add with the norm, into an operator that takes thrice as long.
        added = graph.node("Sum", first, second)
        return graph.node("LayerNormalization", added, *pair(f"{name}.LayerNorm"), epsilon=EPSILON)

    three = [pair(f"attention.self.{name}_proj") for name in ("query", "key", "value")]
    projected = graph.linear(vectors, *map(np.concatenate, zip(*three, strict=True)))
    queries, keys, values = graph.nodes("Split", 3, projected, axis=-1)
    as_queries, as_keys = (distances.vectors @ matrix.T + bias for matrix, bias in three[:2])
    from_keys = graph.node("Transpose", distances.attention(keys, as_queries), perm=[0, 1, 3, 2])
    placed = graph.node("Add", distances.attention(queries, as_keys[::-1]), from_keys)
    inputs = (queries, keys, values, "", "", placed)
    mixed = graph.node(
        "com.microsoft.MultiHeadAttention", *inputs, num_heads=HEADS, scale=ATTENTION_SCALE
    )
    mixed = graph.linear(mixed, *pair("attention.output.dense"))
    vectors = add_and_norm(mixed, vectors, "attention.output")
    wide = graph.node("com.microsoft.Gelu", graph.linear(vectors, *pair("intermediate.dense")))
    return add_and_norm(graph.linear(wide, *pair("output.dense")), vectors, "output")


def _ints(*values: int) -> np.ndarray:
    return np.array(values, np.int64)
