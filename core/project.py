"""The project file: a table, how it was read, the settings, and the tree with its notes, at one step."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.dataset import Dataset, prepare
from splitlens.core.document import Document
from splitlens.core.files import PathLike
from splitlens.core.progress import Progress
from splitlens.core.project_archive import Archive, open_archive, write_archive
from splitlens.core.project_changes import last_hand_step
from splitlens.core.project_values import from_plain, to_plain
from splitlens.core.table import MAX_ROWS, Table
from splitlens.core.trees.json_reader import tree_from_data
from splitlens.core.trees.tree import Tree

SUFFIX = ".splitlens"

_TREE, _HELD_OUT = "tree.json", "held-out.int64"


@dataclass(frozen=True)
class Project:
    name: str
    document: Document
    #: The user's own colours, as "#rrggbb" by class position.
    colours: Mapping[int, str] = field(default_factory=dict)


def save_project(path: PathLike, project: Project, progress: Progress | None = None) -> None:
    contents, members = _work_parts(project)
    if project.document.dataset:
        contents["table"], arrays = _table_parts(project.document.dataset.table)
        members |= arrays
    write_archive(path, contents, members, progress or Progress(), private=False)


def load_project(path: PathLike, progress: Progress | None = None) -> Project:
    with open_archive(path, progress or Progress()) as archive:
        return _read_work(archive, _read_table(archive) if "table" in archive.contents else None)


# The same in two private files, so that work which is saved again and again writes its table once.


def save_table_alone(path: PathLike, table: Table, progress: Progress) -> None:
    plain, arrays = _table_parts(table)
    write_archive(path, {"table": plain}, arrays, progress, private=True)


def save_work_alone(path: PathLike, project: Project, progress: Progress) -> None:
    write_archive(path, *_work_parts(project), progress, private=True)


def load_halves(work_path: PathLike, table_path: PathLike | None, progress: Progress) -> Project:
    table = None
    if table_path:
        with open_archive(table_path, progress.part(0, 0.8)) as archive:
            table = _read_table(archive)
    with open_archive(work_path, progress.part(0.8, 1)) as archive:
        return _read_work(archive, table)


def _work_parts(project: Project) -> tuple[dict[str, Any], dict[str, bytes | NDArray[Any]]]:
    document = project.document
    contents = {"name": project.name, "step": document.step, "colours": sorted(project.colours.items())}
    if document.dataset is None:
        return contents, {_TREE: document.plan.to_json().encode()}
    # The search finds the later steps again.
    plan = document.plan.at(max(document.step, last_hand_step(document.plan)))
    # The seed alone would not do: another release of numpy may draw other rows from it.
    return contents, {_TREE: plan.to_json().encode(), _HELD_OUT: document.dataset.held_out}


def _table_parts(table: Table) -> tuple[Any, dict[str, NDArray[Any]]]:
    arrays: dict[str, NDArray[Any]] = {}

    def put(array: NDArray[Any]) -> str:
        arrays[name := f"arrays/{len(arrays)}.{array.dtype.name}"] = array
        return name

    return to_plain(table, put), arrays


def _read_table(archive: Archive) -> Table:
    table: Table = from_plain(Table, archive.contents["table"], archive.array)
    _require(table.columns and 0 < table.rows <= MAX_ROWS, "its table is empty, or too long")
    _require(len({column.name for column in table.columns}) == len(table.columns), "two columns have one name")
    for column in table.columns:
        values, count = column.values, len(column.categories)
        fits = len(values) == table.rows and values.dtype == (np.int32 if column.kind.has_categories else np.float64)
        # The compiled search trusts every code to be in range.
        if fits and column.kind.has_categories:
            fits = values.min() >= -1 and values.max() < count == len(set(column.categories))
        _require(fits, f"the column {column.name!r} does not match its description")
    return table


def _read_work(archive: Archive, table: Table | None) -> Project:
    listed = [archive.contents[key] for key in ("name", "step", "colours")]
    name, step, colours = from_plain(tuple[str, int, Mapping[int, str]], listed, archive.array)
    plan = tree_from_data(archive.json(_TREE))
    _require(0 <= step <= plan.steps, f"its tree has no step {step}")
    _require(all(re.fullmatch("#[0-9a-fA-F]{6}", colour) for colour in colours.values()), "a colour is not #rrggbb")
    if table is None:
        return Project(name, Document(None, plan, step, True), colours)
    dataset = _holding_out(prepare(table, plan.problem.settings), archive.array(_HELD_OUT))
    return Project(name, _joined(plan, dataset, step), colours)


def _holding_out(dataset: Dataset, held_out: NDArray[Any]) -> Dataset:
    if np.array_equal(dataset.held_out, held_out):
        return dataset
    labelled = np.union1d(dataset.training, dataset.held_out)
    held = np.isin(labelled, held_out)
    _require(held.sum() == len(held_out), "it holds out rows that are not in its table")
    return replace(dataset, training=labelled[~held], held_out=labelled[held])


def _joined(plan: Tree, dataset: Dataset, step: int) -> Document:
    """The plan on its table, having checked that it was grown there."""
    saved, problem, fault = plan.problem, dataset.problem, "its tree was not grown on its table"
    _require([each.name for each in saved.features] == [each.name for each in problem.features], fault)
    for position in np.unique(plan.nodes["feature"][plan.splits]):
        feature, own = saved.features[position], problem.features[position]
        _require((feature.kind, feature.categories) == (own.kind, own.categories), fault)
    _require(saved.classes == problem.classes, fault)
    document = Document(dataset, replace(plan, problem=problem), step, False)
    arrived = np.bincount(document.plan_leaves()[dataset.training], minlength=len(plan))
    _require(np.array_equal(arrived, plan.rows * plan.is_leaf), fault)
    return document


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
