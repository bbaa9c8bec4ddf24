"""Give a table's columns their meanings: the label, the features, and those left out."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qtpsvm.arrays import Bools, Floats
from qtpsvm.data.reader import limits, numbers, roles
from qtpsvm.data.reader.categories import Categories, categorise, identity, squeeze
from qtpsvm.data.reader.features import NumberReader
from qtpsvm.data.reader.report import Reading, Report, listing, quote
from qtpsvm.data.reader.table import Table
from qtpsvm.errors import InputError

Column = str | int


def interpret(
    table: Table,
    name: str,
    label: Column | None = None,
    *,
    classes: Sequence[object] | None = None,
    ignore: Iterable[Column] = (),
    keep: Iterable[Column] = (),
    text: Iterable[Column] = (),
    one_hot: Iterable[Column] = (),
    as_written: Iterable[Column] = (),
    decimal: str | None = None,
    missing: Iterable[object] = (),
    drop_incomplete: bool = False,
) -> Reading:
    """Make a data set from a table. A column is given by name, or by position from 1.

    label            the column that holds the classes
    classes          two classes to compare, the second being the positive one
    ignore           columns to leave out
    keep             columns to use although they look like identifiers, dates or free text
    text             columns to code 0, 1, 2, ... as categories, even if they hold numbers
    one_hot          columns to turn into one 0/1 feature for each value
    as_written       columns of text in which case counts, and NA is a value like any other
    decimal          "." or ","
    missing          further spellings of a missing value, such as -999
    drop_incomplete  leave out the rows that have a missing value
    """
    ignored, spread = _find_all(table, ignore), _find_all(table, one_hot)
    exact = _find_all(table, as_written)
    as_text = _find_all(table, text) | spread | exact
    kept = _find_all(table, keep) | as_text
    own_markers = frozenset(str(marker).strip().lower() for marker in _several(missing))
    markers = numbers.MISSING | own_markers
    notes, skipped = list(table.notes), dict(table.skipped)

    def leave_out(rows: Bools, why: str) -> None:
        if (rows := rows & used).any():
            skipped[why] = table.lines[rows].tolist()
            used[rows] = False

    def words(column: str, cells: pa.Array) -> pa.Array:
        gaps = own_markers | {""} if column in exact else markers
        return numbers.blank_out(pc.cast(cells, pa.string()), gaps)

    def categories_of(column: str, cells: pa.Array) -> Categories:
        found = categorise(cells, column in exact)
        if roles.hides_a_code(table.columns[column], found.values):
            notes.append(
                f"In {quote(column)}, 'NA' counted as missing. If it is a code like the others, "
                "read that column as written."
            )
        for value, others in list(found.merged.items())[:5]:
            spellings = listing(map(quote, others))
            notes.append(f"In {quote(column)}, {spellings} counted as {quote(value)}.")
        return found

    if label is not None or table.label:
        label = _find(table, table.label or "" if label is None else label)
    else:
        candidates = [column for column in table.columns if column not in ignored]
        label, doubts = roles.guess_label(table, candidates, markers)
        notes += doubts
    labels = categories_of(label, _label_cells(label, words(label, table.columns[label])))
    order = _choose_classes(label, labels, classes)
    used = np.ones(len(table.lines), dtype=bool)
    leave_out(labels.codes < 0, "without a label")
    # Columns are read before the classes are picked, so that codes do not depend on that choice.
    labelled = used.copy()
    leave_out(~np.isin(labels.codes, order), "of other classes")

    reader = NumberReader(table, decimal, own_markers)
    columns: dict[str, Floats] = {}
    left_out: dict[str, str] = {}
    encoded: dict[str, list[str]] = {}
    for position, (column, cells) in enumerate(table.columns.items()):
        if column == label:
            continue
        if column in ignored:
            left_out[column] = "by your choice"
            continue
        cells = cells if labelled.all() else pc.if_else(labelled, cells, None)
        values = None if column in as_text else reader.read(column, cells, table.lines)
        if values is not None:
            leads = position == 0 and len(table.columns) > 3
            why = roles.useless_numbers(column, values[labelled], leads)
        else:
            cells = words(column, cells)
            why = roles.useless_text(column, cells)
        if why and column not in kept:
            left_out[column] = why
            continue
        if values is None:
            found = categories_of(column, cells)
            values = np.where(found.codes < 0, np.nan, found.codes)
            encoded[column] = found.values
        if np.isnan(values[used]).all():
            left_out[column] = "empty"
            encoded.pop(column, None)
        else:
            columns[column] = values
    if not columns:
        reasons = listing(f"{quote(column)}: {why}" for column, why in left_out.items())
        raise InputError(
            f"No feature is left beside the label {quote(label)} ({reasons or 'no other column'})."
        )

    if drop_incomplete:
        for_any = np.logical_or.reduce([np.isnan(values) for values in columns.values()])
        leave_out(for_any, "with a missing value")
    counts = {labels.values[code]: int((labels.codes[used] == code).sum()) for code in order}
    if emptied := [quote(value) for value, count in counts.items() if not count]:
        raise InputError(f"Every row of class {listing(emptied)} has a missing value.")
    if lone := [quote(value) for value, count in counts.items() if count == 1]:
        notes.append(f"These classes have only one row, and may be slips: {listing(lone)}.")
    gaps = {column: int(np.isnan(values[used]).sum()) for column, values in columns.items()}
    spread_values = {column: encoded[column] for column in encoded if column in spread}
    X, feature_names = _stack(columns, spread_values, used)
    flat = np.fmin.reduce(X) == np.fmax.reduce(X)
    if flat.any():
        constant = listing(quote(feature_names[i]) for i in np.flatnonzero(flat))
        notes.append(f"Constant, and so of no help in telling the classes apart: {constant}.")
    report = Report(
        form=table.form + (", and decimal commas" if reader.mark == "," else ""),
        label=label,
        class_counts=counts,
        features=feature_names,
        left_out=left_out,
        encoded=encoded,
        one_hot=list(spread_values),
        missing={column: count for column, count in gaps.items() if count},
        skipped=skipped,
        notes=notes,
    )
    return Reading(name, X, np.array(labels.values)[labels.codes[used]], feature_names, report)


def _several(items: Iterable[object]) -> Iterable[object]:
    return [items] if isinstance(items, str | int | float) else items


def _find_all(table: Table, wanted: Iterable[Column]) -> set[str]:
    return {_find(table, column) for column in _several(wanted)}


def _find(table: Table, wanted: object) -> str:
    names = list(table.columns)
    if isinstance(wanted, str):
        if wanted in table.columns:
            return wanted
        if len(alike := [name for name in names if squeeze(name) == squeeze(wanted)]) == 1:
            return alike[0]
    if str(wanted).isdecimal() and 1 <= int(str(wanted)) <= len(names):
        return names[int(str(wanted)) - 1]
    raise InputError(
        f"There is no column {quote(wanted)}. Choose from {listing(map(quote, names), 20)}, "
        f"or give a position from 1 to {len(names)}."
    )


def _label_cells(label: str, cells: pa.Array) -> pa.Array:
    distinct = pc.unique(pc.utf8_lower(cells.drop_null()))
    if len(distinct) > limits.MAX_CLASSES:
        raise InputError(
            f"The label column {quote(label)} has {len(distinct):,} different values, and the "
            f"limit is {limits.MAX_CLASSES}. Choose a column that holds classes."
        )
    if long := [value for value in distinct.to_pylist() if len(value) > limits.MAX_LABEL_LENGTH]:
        raise InputError(
            f"The label {quote(long[0])} is over the limit of {limits.MAX_LABEL_LENGTH} "
            "characters. Shorten it, or choose another label column."
        )
    return cells


def _choose_classes(label: str, labels: Categories, wanted: Sequence[object] | None) -> list[int]:
    if len(labels.values) < 2:
        held = f"only one class, {quote(labels.values[0])}" if labels.values else "no values"
        raise InputError(
            f"The label column {quote(label)} has {held}, and an SVM needs two. "
            "Add rows of another class, or choose another label column."
        )
    if wanted is None:
        return list(range(len(labels.values)))
    code_of = {identity(value): code for code, value in enumerate(labels.values)}
    order = [
        labels.values.index(value) if value in labels.values else code_of.get(identity(value), -1)
        for value in map(str, _several(wanted))
    ]
    if len(order) != 2 or order[0] == order[1] or -1 in order:
        raise InputError(
            f"Choose two different classes of {quote(label)} from "
            f"{listing(map(quote, labels.values), 20)}."
        )
    return order


def _stack(
    columns: dict[str, Floats], spread: dict[str, list[str]], used: Bools
) -> tuple[Floats, list[str]]:
    names = [
        name
        for column in columns
        for name in ([f"{column}={v}" for v in spread[column]] if column in spread else [column])
    ]
    limits.check_shape(int(used.sum()), len(names))
    X = np.empty((used.sum(), len(names)), order="F")
    start = 0
    for column, values in columns.items():
        block = values[used, None]
        if column in spread:
            block = np.where(np.isnan(block), np.nan, block == np.arange(len(spread[column])))
        X[:, start : start + block.shape[1]] = block
        start += block.shape[1]
    return X, names
