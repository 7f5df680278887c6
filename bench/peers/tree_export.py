"""Converts a LightGBM booster to ONNX and to XGBoost's binary format, so that both runtimes evaluate the same trees."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import helper

NO_CHILD = -1
XGBOOST_OBJECTIVES = {"regression": "reg:squarederror", "binary": "binary:logistic", "multiclass": "multi:softprob"}


@dataclass(frozen=True)
class Node:
    """A leaf with its value, or a split that selects left_child if x[column] <= value and left_child + 1 otherwise."""

    value: float
    column: int = 0
    left_child: int = NO_CHILD

    @property
    def is_leaf(self) -> bool:
        return self.left_child == NO_CHILD


@dataclass(frozen=True)
class Ensemble:
    """Trees as lists of nodes in breadth-first order. Tree t adds to output t % output_count."""

    trees: list[list[Node]]
    objective: str
    column_count: int
    output_count: int


def round_down_to_float32(threshold: float) -> float:
    """Returns the largest float32 t <= threshold. For float32 x, x <= t is then equivalent to x <= threshold."""
    nearest = np.float32(threshold)
    return float(nearest if float(nearest) <= threshold else np.nextafter(nearest, np.float32(-np.inf)))


def flatten_tree(root: dict[str, Any]) -> list[Node]:
    """Lists the nodes of a tree from Booster.dump_model, which must have only numerical splits."""
    queue = [root]
    nodes = []
    for entry in queue:
        if "leaf_value" in entry:
            nodes.append(Node(entry["leaf_value"]))
        else:
            nodes.append(Node(round_down_to_float32(entry["threshold"]), entry["split_feature"], len(queue)))
            queue.extend((entry["left_child"], entry["right_child"]))
    return nodes


def extract_ensemble(booster: lightgbm.Booster) -> Ensemble:
    """Reads the booster's trees. LightGBM includes the intercept in the leaves of the first trees."""
    model = booster.dump_model()
    trees = [flatten_tree(tree["tree_structure"]) for tree in model["tree_info"]]
    return Ensemble(trees, model["objective"].split()[0], booster.num_feature(), booster.num_model_per_iteration())


def write_onnx(ensemble: Ensemble, path: Path) -> None:
    """Writes a graph from "row", of shape 1 x column_count, to "prediction", of shape 1 x output_count."""
    nodes = [(t, i, node) for t, tree in enumerate(ensemble.trees) for i, node in enumerate(tree)]
    leaves = [(t, i, node) for t, i, node in nodes if node.is_leaf]
    is_binary = ensemble.objective == "binary"
    operators = [
        helper.make_node(
            "TreeEnsembleRegressor",
            ["row"],
            ["margin" if is_binary else "prediction"],
            domain="ai.onnx.ml",
            n_targets=ensemble.output_count,
            post_transform="SOFTMAX" if ensemble.objective == "multiclass" else "NONE",
            nodes_treeids=[t for t, _, _ in nodes],
            nodes_nodeids=[i for _, i, _ in nodes],
            nodes_modes=["LEAF" if node.is_leaf else "BRANCH_LEQ" for _, _, node in nodes],
            nodes_featureids=[node.column for _, _, node in nodes],
            nodes_values=[0.0 if node.is_leaf else node.value for _, _, node in nodes],
            nodes_truenodeids=[0 if node.is_leaf else node.left_child for _, _, node in nodes],
            nodes_falsenodeids=[0 if node.is_leaf else node.left_child + 1 for _, _, node in nodes],
            target_treeids=[t for t, _, _ in leaves],
            target_nodeids=[i for _, i, _ in leaves],
            target_ids=[t % ensemble.output_count for t, _, _ in leaves],
            target_weights=[float(node.value) for _, _, node in leaves],
        )
    ]
    if is_binary:
        operators.append(helper.make_node("Sigmoid", ["margin"], ["prediction"]))
    graph = helper.make_graph(
        operators,
        "trees",
        [helper.make_tensor_value_info("row", onnx.TensorProto.FLOAT, [1, ensemble.column_count])],
        [helper.make_tensor_value_info("prediction", onnx.TensorProto.FLOAT, [1, ensemble.output_count])],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def pack_xgboost_node(node: Node) -> bytes:
    """Packs the parent (unused in prediction), both children, the column, and the threshold or leaf value."""
    if node.is_leaf:
        return struct.pack("<4if", 0, NO_CHILD, NO_CHILD, 0, node.value)
    # XGBoost tests x < threshold, so the threshold is the next float32.
    threshold = np.nextafter(np.float32(node.value), np.float32(np.inf))
    return struct.pack("<4if", 0, node.left_child, node.left_child + 1, node.column, threshold)


def write_xgboost(ensemble: Ensemble, path: Path) -> None:
    """Writes the fields of XGBoost's binary format that xgboost-predictor uses. All other fields are zero."""
    class_count = ensemble.output_count if ensemble.objective == "multiclass" else 0
    tree_count = len(ensemble.trees)
    with path.open("wb") as file:
        file.write(struct.pack("<f2i124x", 0.0, ensemble.column_count, class_count))  # 0.0 is the base margin
        for name in (XGBOOST_OBJECTIVES[ensemble.objective], "gbtree"):
            file.write(struct.pack("<q", len(name)) + name.encode("ascii"))
        file.write(struct.pack("<2i152x", tree_count, 1))  # 1 is the root count
        for tree in ensemble.trees:
            file.write(struct.pack("<2i140x", 1, len(tree)))
            file.writelines(pack_xgboost_node(node) for node in tree)
            file.write(bytes(16 * len(tree)))  # training statistics of each node
        file.write(struct.pack(f"<{tree_count}i", *(t % ensemble.output_count for t in range(tree_count))))
