"""Writing a model's arithmetic as an ONNX graph, with its large matrices in 8 bits."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from lsa_core.arrays import Matrix, Vector
from lsa_core.neural import runtime

# Processors without VNNI add pairs of 8-bit products in 16 bits, which overflows above this.
LARGEST_WEIGHT = 63
# A few input columns are thirty times the size of the rest, which would leave the rest almost no
# bits. This much of a column's size is moved into its weights (SmoothQuant: Xiao and others, 2023).
SMOOTHING = 0.7

Value = str | np.ndarray | np.generic
# Gives a published tensor by its name.
Weights = Callable[[str], np.ndarray]


class Graph:
    """Nodes are added by calling methods, each of which returns the name of its output."""

    def __init__(self, column_sizes: Sequence[Vector] | None = None) -> None:
        """`column_sizes` are those of each linear layer's input. Without them it is exact."""
        self._column_sizes = column_sizes
        self._nodes: list[Any] = []
        self._constants: dict[str, np.ndarray] = {}
        self._inputs: list[Any] = []
        self._outputs: list[str] = []
        self.linear_inputs: list[str] = []

    def input(self, name: str, dtype: type, *shape: int | str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(name)

    def node(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        return self.nodes(operator, 1, *inputs, **attributes)[0]

    def nodes(self, operator: str, count: int, *inputs: Value, **attributes: Any) -> list[str]:
        """An operator with several outputs. onnxruntime's own are named `com.microsoft.Name`."""
        domain, _, name = operator.rpartition(".")
        outputs = [f"{name}{len(self._nodes)}.{index}" for index in range(count)]
        named = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(name, named, outputs, domain=domain, **attributes))
        return outputs

    def linear(self, value: str, weights: Matrix, bias: Vector) -> str:
        """value @ weights.T + bias."""
        self.linear_inputs.append(value)
        if self._column_sizes is None:
            return self.node("Add", self.node("MatMul", value, weights.T), bias)
        sizes = self._column_sizes[len(self.linear_inputs) - 1]
        # A column that happened to be small in the sample may not be so in an essay.
        sizes = sizes.clip(min=np.median(sizes))
        moved = sizes**SMOOTHING / np.abs(weights).max(axis=0).clip(min=0.01) ** (1 - SMOOTHING)
        whole, scales = quantised(weights * moved, LARGEST_WEIGHT)
        smoothed = self.node("Mul", value, 1 / moved)
        return self.node("com.microsoft.DynamicQuantizeMatMul", smoothed, whole.T, scales, "", bias)

    def embedding(self, table: Matrix, pieces: str) -> str:
        """The pieces' rows of a table, which is kept in 8 bits."""
        whole, scales = quantised(table)
        rows = self.node("Cast", self.node("Gather", whole, pieces), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales[:, None], pieces))

    def to_bytes(self, outputs: Sequence[str] = ()) -> bytes:
        """With just the nodes that lead to these outputs, or by default to the graph's own."""
        outputs = outputs or self._outputs
        needed, nodes = set(outputs), []
        for node in reversed(self._nodes):
            if needed.intersection(node.output):
                needed.update(node.input)
                nodes.append(node)
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(nodes[::-1], "model", self._inputs, results)
        # Old enough for onnxruntime 1.23, which is the last for Intel Macs.
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        # Added last and one by one, since each `make_` function would copy them all.
        for name, value in self._constants.items():
            if name in needed:
                model.graph.initializer.append(numpy_helper.from_array(value, name))
        return model.SerializeToString()

    def _constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = np.asarray(value)
        return name


def in_8_bits(write: Callable[[Graph], None], sample: Mapping[str, np.ndarray]) -> bytes:
    """The graph that `write` describes, quantised for inputs that are like the sample."""
    small = Graph(_column_sizes(write, sample))
    write(small)
    return small.to_bytes()


def weight_and_bias(weights: Weights, name: str) -> tuple[np.ndarray, np.ndarray]:
    return weights(f"{name}.weight"), weights(f"{name}.bias")


def quantised(matrix: Matrix, largest: int = 127) -> tuple[np.ndarray, Vector]:
    """Whole numbers, and the scale of each row of them."""
    scales = np.maximum(matrix.max(axis=1), -matrix.min(axis=1)).clip(min=1e-8) / largest
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales


def _column_sizes(write: Callable[[Graph], None], sample: Mapping[str, np.ndarray]) -> list[Vector]:
    exact = Graph()
    write(exact)
    names = exact.linear_inputs
    model = exact.to_bytes(list(dict.fromkeys(names)))
    del exact
    values = runtime.session(model).run(names, sample)
    return [np.abs(value).reshape(-1, value.shape[-1]).max(axis=0) for value in values]
