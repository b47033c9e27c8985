"""Write DeBERTa-v3 as an ONNX network, from its published weights.

The network reads one input, with no padding. Its last layer runs only on the rows in `kept`.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from rte_mln.errors import progress
from rte_mln.features.encoders.protocol import Floats
from rte_mln.features.encoders.quantising import Spread, quantise
from rte_mln.features.encoders.weights import PRODUCTS, Weights

_MICROSOFT = "com.microsoft"


class _Writer:
    def __init__(self, weights: Weights, spreads: Mapping[str, Spread] | None) -> None:
        self.weights, self.spreads = weights, spreads
        self.model = helper.make_model(
            helper.make_graph([], "deberta", [], []),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)],
            ir_version=10,
        )
        self.graph = self.model.graph

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        output = f"{kind}{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, name: str, value: str) -> None:
        self.graph.node.append(helper.make_node("Identity", [value], [name]))
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def norm(self, states: str, name: str) -> str:
        scale, shift = self.weights.pair(name)
        return self.node("LayerNormalization", states, scale, shift, epsilon=self.weights.epsilon)

    def product(self, states: str, layer: int, kind: str) -> str:
        name = f"{kind}{layer}"
        matrix, bias = self.weights.product(layer, kind)
        if self.spreads is None:
            self.output(f"before_{name}", states)
            return self.node("Gemm", states, matrix, bias)
        return self._in_integers(states, matrix, bias, self.spreads[name])

    def _in_integers(self, states: str, matrix: Floats, bias: Floats, spread: Spread) -> str:
        """Each token has a scale of its own, so no token's error depends on another."""
        node, packed = self.node, quantise(matrix, bias, spread)
        even = node("Mul", node("Sub", states, spread.mean), packed.smoothing)
        blocks = node("Reshape", even, [-1, len(packed.rotation)])
        rotated = node("Reshape", node("MatMul", blocks, packed.rotation), [-1, len(matrix)])
        largest = node("ReduceMax", node("Abs", rotated), [1])
        step = node("Add", node("Div", largest, np.float32(127)), np.float32(1e-12))
        one, middle = np.float32(1), np.uint8(128)
        integers = node("QuantizeLinear", node("Div", rotated, step), one, middle)
        summed = node(
            "MatMulIntegerToFloat",
            *(integers, packed.integers, one, packed.steps, middle),
            domain=_MICROSOFT,
        )
        return node("Add", node("Mul", summed, step), packed.bias)

    def attend(self, states: str, layer: int, places: str, keep: Callable[[str], str]) -> str:
        node, heads = self.node, self.weights.heads
        projected = self.product(states, layer, "attention")
        by_head = node("Reshape", projected, [0, 3, heads, -1])
        parts = node("Transpose", by_head, perm=[1, 2, 0, 3])
        queries, keys, values = (node("Gather", parts, n) for n in range(3))
        queries = keep(queries)
        place_queries, place_keys = (
            node("Slice", table, "nearest", "farthest", [1]) for table in self.weights.places(layer)
        )

        def against(left: str, right: str) -> str:
            scale = 1 / math.sqrt(3 * self.weights.width / heads)
            return node("FusedMatMul", left, right, transB=1, alpha=scale, domain=_MICROSOFT)

        to_place = node("GatherElements", against(queries, place_keys), keep(places), axis=2)
        from_place = node("GatherElements", against(place_queries, keys), keep(places), axis=1)
        scores = node("Add", node("Add", against(queries, keys), to_place), from_place)
        mixed = node("MatMul", node("Softmax", scores), values)
        return node("Reshape", node("Transpose", mixed, perm=[1, 0, 2]), [0, -1])

    def layer(self, states: str, layer: int, places: str) -> str:
        def keep(rows: str, axis: int = 1) -> str:
            is_last = layer == self.weights.layers - 1
            return self.node("Gather", rows, "kept", axis=axis) if is_last else rows

        _, mixing, widening, narrowing = PRODUCTS
        prefix = f"deberta.encoder.layer.{layer}"
        mixed = self.product(self.attend(states, layer, places, keep), layer, mixing)
        states = self.node("Add", keep(states, 0), mixed)
        states = self.norm(states, f"{prefix}.attention.output.LayerNorm")
        wide = self.node("Gelu", self.product(states, layer, widening))
        states = self.node("Add", states, self.product(wide, layer, narrowing))
        return self.norm(states, f"{prefix}.output.LayerNorm")


def write_network(weights: Weights, spreads: Mapping[str, Spread] | None = None) -> ModelProto:
    """In float32; or, given how the input of each product is spread, in 8 bits."""
    writer = _Writer(weights, spreads)
    for name in ("nearest", "farthest", "kept"):
        writer.input(name, TensorProto.INT64)
    places = writer.node("Expand", writer.input("places", TensorProto.INT32), [weights.heads, 1, 1])
    states = writer.norm(writer.input("embeddings"), "deberta.embeddings.LayerNorm")
    for layer in progress(range(weights.layers), "Building the encoder", unit=" layers"):
        states = writer.layer(states, layer, places)
        writer.output(f"states{layer + 1}", states)
    first = writer.node("Gather", states, [0])
    pooled = writer.node("Gemm", first, *weights.pair("pooler.dense"), transB=1)
    logits = writer.node("Gemm", writer.node("Gelu", pooled), *weights.pair("classifier"), transB=1)
    writer.output("logits", logits)
    return writer.model
