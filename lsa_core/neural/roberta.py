"""DistilRoBERTa's published weights as the two graphs that `encoder` runs."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from lsa_core.neural import runtime
from lsa_core.neural.encoder import GAP, LAYERS, WIDTH, Pieces
from lsa_core.neural.graph import Graph, Weights, in_8_bits, weight_and_bias

DEPTH, HEADS, EPSILON = 6, 12, 1e-5
# RoBERTa numbers its places from just after the padding piece's id.
FIRST_PLACE = 2
# Shows the quantiser how large each column gets. Any mixed prose will do.
SAMPLE = (
    "The Earth's axis is tilted by 23.5 degrees, so the Sun stands higher in June.",
    "i think peoples is more happy when they has a job",
    "Why do we have seasons?",
    '"It was late," she said; nobody had noticed (or cared).',
    "In conclusion, schools should let students choose their own projects because they learn more.",
)


def convert(published: Path, folder: Path) -> None:
    pieces = Pieces(shutil.copyfile(published / "tokenizer.json", folder / "tokenizer.json"))
    sentences = [[f" {word}" for word in sentence.split()] for sentence in SAMPLE]
    sentences += [[*words[:3], GAP, *words[4:]] for words in sentences]
    sample = pieces.inputs(sentences)
    with safe_open(published / "model.safetensors", "np") as file:
        words = in_8_bits(partial(write_words, file.get_tensor), sample)
        (folder / "words.onnx").write_bytes(words)
        sample = {
            "vectors": runtime.session(words).run(None, sample)[-1],
            "sentences": sample["sentences"],
            "gaps": np.arange(len(sample["sentences"])),
        }
        (folder / "gaps.onnx").write_bytes(in_8_bits(partial(write_gaps, file.get_tensor), sample))


def write_words(weights: Weights, graph: Graph) -> None:
    """From pieces to their vectors at each of the LAYERS."""
    pieces = graph.input("pieces", np.int64, 1, "pieces")
    places = graph.input("places", np.int64, 1, "pieces")
    by_place = weights("roberta.embeddings.position_embeddings.weight")[FIRST_PLACE:]
    by_place = by_place + weights("roberta.embeddings.token_type_embeddings.weight")
    vectors = graph.embedding(weights("roberta.embeddings.word_embeddings.weight"), pieces)
    placed = graph.node("Gather", by_place, places)
    vectors = _add_and_norm(
        graph, vectors, placed, *weight_and_bias(weights, "roberta.embeddings.LayerNorm")
    )
    apart = _keeping_sentences_apart(graph)
    for layer in range(LAYERS[-1]):
        vectors = _layer(graph, weights, layer, vectors, apart)
        if layer + 1 in LAYERS:
            graph.output(f"layer{layer + 1}", vectors)


def write_gaps(weights: Weights, graph: Graph) -> None:
    """From the last of those vectors to the pieces that fit at each gap."""
    vectors = graph.input("vectors", np.float32, 1, "pieces", WIDTH)
    apart = _keeping_sentences_apart(graph)
    for layer in range(LAYERS[-1], DEPTH):
        vectors = _layer(graph, weights, layer, vectors, apart)
    vectors = graph.node("Gather", vectors, graph.input("gaps", np.int64, "gaps"), axis=1)
    vectors = graph.linear(vectors, *weight_and_bias(weights, "lm_head.dense"))
    vectors = graph.node("com.microsoft.Gelu", vectors)
    norm = weight_and_bias(weights, "lm_head.layer_norm")
    vectors = graph.node("LayerNormalization", vectors, *norm, epsilon=EPSILON)
    table = weights("roberta.embeddings.word_embeddings.weight")
    logits = graph.linear(vectors, table, weights("lm_head.bias"))
    graph.output("fillers", graph.node("LogSoftmax", logits, axis=-1))


def _keeping_sentences_apart(graph: Graph) -> str:
    """What is added to attention, so that a piece sees nothing of another sentence."""
    sentences = graph.input("sentences", np.int64, "pieces")
    down = graph.node("Reshape", sentences, np.array([1, 1, -1, 1], np.int64))
    return graph.node(
        "Where", graph.node("Equal", down, sentences), np.float32(0), np.float32(-1e4)
    )


def _layer(graph: Graph, weights: Weights, number: int, vectors: str, apart: str) -> str:
    def pair(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weight_and_bias(weights, f"roberta.encoder.layer.{number}.{name}")

    three = [pair(f"attention.self.{name}") for name in ("query", "key", "value")]
    projected = graph.linear(vectors, *map(np.concatenate, zip(*three, strict=True)))
    parts = graph.nodes("Split", 3, projected, axis=-1)
    mixed = graph.node("com.microsoft.MultiHeadAttention", *parts, "", "", apart, num_heads=HEADS)
    mixed = graph.linear(mixed, *pair("attention.output.dense"))
    vectors = _add_and_norm(graph, mixed, vectors, *pair("attention.output.LayerNorm"))
    wide = graph.node("com.microsoft.Gelu", graph.linear(vectors, *pair("intermediate.dense")))
    narrow = graph.linear(wide, *pair("output.dense"))
    return _add_and_norm(graph, narrow, vectors, *pair("output.LayerNorm"))


def _add_and_norm(graph: Graph, first: str, second: str, *norm: np.ndarray) -> str:
    return graph.node("com.microsoft.SkipLayerNormalization", first, second, *norm, epsilon=EPSILON)
