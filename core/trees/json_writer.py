"""A tree as JSON. `resources/tree.schema.json` describes the format."""

import json
from typing import Any

from splitlens.core.formatting import date_text
from splitlens.core.table import Kind
from splitlens.core.trees.nodes import NODE, SplitKind, Stop
from splitlens.core.trees.tree import Tree

FORMAT = "splitlens-tree"
VERSION = 1

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def tree_json(tree: Tree) -> str:
    """Strict JSON, with a line for each feature and each node."""
    lines = []
    for key, value in tree_data(tree).items():
        listed = key in ("features", "nodes")
        text = "[\n  " + ",\n  ".join(map(_encode, value)) + "\n ]" if listed else _encode(value)
        lines.append(f' "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def tree_data(tree: Tree) -> dict[str, Any]:
    problem = tree.problem
    data: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "task": problem.task,
        "criterion": problem.criterion.name,
        "target": problem.target,
    }
    if not problem.regression:
        data |= {"classes": list(problem.classes), "class_type": problem.label_type}
    if problem.weighted:
        data["class_weights"] = list(problem.weights)
    return data | {"features": _features(tree), "settings": problem.settings.as_dict(), "nodes": _nodes(tree)}


def _features(tree: Tree) -> list[dict[str, Any]]:
    used, features = set(tree.nodes["feature"].tolist()), []
    for position, feature in enumerate(tree.problem.features):
        entry: dict[str, Any] = {"name": feature.name, "kind": feature.kind.value}
        if feature.kind is Kind.ORDERED:
            entry |= {"kind": Kind.CATEGORICAL.value, "ordered": True}
        # A column that no split asks about keeps its values to itself.
        if feature.kind.has_categories and position in used:
            entry["categories"] = list(feature.categories)
        if position in used and (notation := feature.notation.to_dict()):
            entry["notation"] = notation
        features.append(entry)
    return features


def _nodes(tree: Tree) -> list[dict[str, Any]]:
    problem, nodes = tree.problem, []
    fields = {name: tree.nodes[name].tolist() for name in NODE.names or ()}
    counts, impurity, gain = tree.counts.tolist(), (tree.impurity + 0.0).tolist(), tree.gain.tolist()
    stops = [stop.name.lower() for stop in Stop]
    for node, prediction in enumerate(tree.prediction.tolist()):
        entry: dict[str, Any] = {"id": node, "rows": fields["rows"][node]}
        if not problem.regression:
            entry["counts"] = counts[node]
        first, width = fields["first_child"][node], fields["child_count"][node]
        entry["impurity"] = impurity[node]
        entry["prediction"] = prediction + 0.0 if problem.regression else problem.classes[prediction]
        entry["children"] = list(range(first, first + width))
        entry["split"] = _split(tree, node, fields, gain[node]) if width else None
        if not width:
            entry["stop"] = stops[fields["stop"][node]]
        if note := tree.notes.get(node):
            entry |= {key: text for key, text in (("name", note.name), ("note", note.text)) if text}
        nodes.append(entry)
    return nodes


def _split(tree: Tree, node: int, fields: dict[str, list[Any]], gain: float) -> dict[str, Any]:
    features, kind = tree.problem.features, SplitKind(fields["kind"][node])
    feature = features[fields["feature"][node]]
    split: dict[str, Any] = {"feature": feature.name, "kind": kind.name.lower()}
    if kind is SplitKind.THRESHOLD:
        threshold = fields["threshold"][node]
        split["threshold"] = int(threshold) if threshold.is_integer() and abs(threshold) < 1e15 else threshold
        if feature.kind is Kind.DATE:
            split["date"] = date_text(threshold)
    elif kind is SplitKind.CATEGORIES:
        split |= {
            "groups": [list(group) for group in tree.rule(node).groups],
            "unseen": fields["unseen"][node],
        }
    split |= {
        "missing": fields["missing"][node],
        "gain": gain,
        "step": fields["step"][node],
        "manual": fields["manual"][node],
    }
    if fields["blanks"][node]:
        split["blanks"] = fields["blanks"][node]
    if fields["rival"][node] >= 0:
        split["tied_with"] = features[fields["rival"][node]].name
    if fields["heuristic"][node]:
        split["heuristic"] = True
    return split
