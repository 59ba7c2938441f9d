"""This module adds nodes to an ONNX graph as if it were calling functions."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

Value = str | np.ndarray | np.generic | float | list[int]
"""A tensor's name, or a constant."""
_CONTRIBUTED = frozenset({"DynamicQuantizeMatMul", "QLinearAdd", "QLinearConv", "QLinearMul"})


class Graph:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self._constants = {each.name: each for each in model.graph.initializer}
        self._nodes: dict[str, onnx.NodeProto] = {node.name: node for node in model.graph.node}
        self._numbers = count()

    def __getattr__(self, operator: str) -> Callable[..., str]:
        """Return a function that adds a node: `graph.Add(a, b)` gives the name of its output."""

        def add(*inputs: Value, **attributes: Any) -> str:
            name = f"tuned/{next(self._numbers)}/{operator}"
            domain = "com.microsoft" if operator in _CONTRIBUTED else None
            names = [self.name_of(value) for value in inputs]
            node = helper.make_node(operator, names, [name], name, domain=domain, **attributes)
            self.model.graph.node.append(node)
            return name

        return add

    def split(self, value: str, parts: int) -> list[str]:
        """Cut a tensor along its first axis, and return the names of its equal parts."""
        first = self.Split(value, num_outputs=parts)
        names = [first, *(f"{first}/{part}" for part in range(1, parts))]
        self.model.graph.node[-1].output[:] = names
        return names

    def count(self, length: str) -> str:
        """Return the whole numbers below a length."""
        return self.Range(np.int64(0), self.Squeeze(length), np.int64(1))

    def node(self, name: str) -> onnx.NodeProto:
        return self._nodes[name]

    def nodes(self, operator: str) -> list[onnx.NodeProto]:
        """Return the original's nodes of one kind."""
        return [node for node in self._nodes.values() if node.op_type == operator]

    def is_constant(self, name: str) -> bool:
        return name in self._constants

    def constant(self, name: str) -> np.ndarray:
        return numpy_helper.to_array(self._constants[name])

    def weights(self, node: str) -> tuple[np.ndarray, np.ndarray]:
        """Return a convolution's weight and its bias, which is zero if it has none."""
        weight, *bias = map(self.constant, self.node(node).input[1:])
        return weight, bias[0] if bias else np.zeros(len(weight), np.float32)

    def attribute(self, node: str, name: str) -> int:
        """Return the first value of a node's attribute that is a list."""
        return int(helper.get_node_attr_value(self.node(node), name)[0])

    def redirect(self, old: str, new: str) -> None:
        """Make the original's nodes that read `old` read `new`."""
        for node in self._nodes.values():
            node.input[:] = [new if name == old else name for name in node.input]

    def finish(self, outputs: Sequence[str]) -> onnx.ModelProto:
        """Return a model of only what these outputs need, with each node after its inputs."""
        old = self.model.graph
        makers = {name: node for node in old.node for name in node.output}
        ordered: dict[str, onnx.NodeProto] = {}
        pending = [makers[name] for name in outputs]
        while pending:
            sources = [makers[name] for name in pending[-1].input if name in makers]
            if waiting := [node for node in sources if node.output[0] not in ordered]:
                pending += waiting
            else:
                node = pending.pop()
                ordered.setdefault(node.output[0], node)
        used = {name for node in ordered.values() for name in node.input}
        graph = helper.make_graph(
            list(ordered.values()),
            old.name,
            list(old.input),
            [onnx.ValueInfoProto(name=name) for name in outputs],
            [each for each in old.initializer if each.name in used],
        )
        opsets = [*self.model.opset_import, helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=self.model.ir_version)

    def name_of(self, value: Value) -> str:
        """Return a tensor's name. A constant is added to the graph, and given one."""
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        name = f"tuned/{next(self._numbers)}"
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
