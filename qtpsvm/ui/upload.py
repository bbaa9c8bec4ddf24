"""The page that takes a user's file, shows what was understood and lets them correct it.

Whatever comes from the file goes through st.text, st.dataframe or the options of a menu, none of
which renders Markdown.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import uuid4

import pyarrow as pa
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from qtpsvm.data.catalogue import CATALOGUE
from qtpsvm.data.reader import Reading, interpret, limits, open_table
from qtpsvm.data.reader.delimited import SEPARATORS
from qtpsvm.data.reader.table import Table
from qtpsvm.data.reader.workbook import sheet_names
from qtpsvm.errors import InputError
from qtpsvm.ui import navigation, uploads

T = TypeVar("T")
PREVIEW_ROWS, PREVIEW_COLUMNS = 6, 40
GUESS = "As guessed"
HEADERS: dict[str, bool | int] = {
    "The first row of the table": True,
    "There is none": False,
    **{f"Line {line}": line for line in range(1, 31)},
}
DECIMALS = {".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"}
FEATURE_CORRECTIONS = {
    "keep": "Columns to use although they were left out",
    "text": "Columns to read as text, coded 0, 1, 2, …",
    "one_hot": "Columns to split into a 0/1 feature for each value",
    "as_written": "Columns to read as written: case counts, and NA is a value",
}


@dataclass(eq=False)
class Draft:
    """An uploaded file, with the latest result of each step of reading it."""

    name: str
    content: bytes
    uid: str = field(default_factory=lambda: uuid4().hex)
    results: dict[str, tuple[object, Any]] = field(default_factory=dict)
    ready: Reading | None = None  # the reading on show, if it has two classes

    def step(self, name: str, choices: object, compute: Callable[[], T]) -> T:
        """Run a step, unless its choices are those of last time."""
        if name not in self.results or self.results[name][0] != choices:
            self.results[name] = (choices, compute())
        return self.results[name][1]

    def widget(self, name: str, depends_on: object = ()) -> dict[str, Any]:
        """Widget arguments that keep a choice across pages, for as long as it makes sense."""
        return {"key": f"{self.uid}.{name}.{hash(depends_on)}", "persist_state": "session"}


@dataclass
class Desk:
    """One session's files: the one on show, the one before it, and the one in use."""

    shown: Draft | None = None
    earlier: Draft | None = None
    confirmed: Draft | None = None
    uploader: str = field(default_factory=lambda: uuid4().hex)

    def receive(self) -> None:
        file = st.session_state.get(self.uploader)
        if file is None:
            return
        readable = self.shown if self.shown and "all" in self.shown.results else self.earlier
        self.earlier, self.shown = self.confirmed or readable, Draft(file.name, file.getvalue())
        # A new key empties the widget, but Streamlit would hold its file until the session ends.
        self.uploader = uuid4().hex
        if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    def confirm(self) -> None:
        if self.shown and self.shown.ready:
            uploads.keep(self.shown.ready)
            self.confirmed, self.earlier = self.shown, None

    def forget(self) -> None:
        if self.shown is self.confirmed:
            uploads.forget()
            self.confirmed = None
        self.shown, self.earlier = self.earlier, None


def page() -> None:
    desk: Desk = st.session_state.setdefault("upload.desk", Desk())
    st.subheader("How do these losses fare on your own data?", anchor=False)
    st.file_uploader(
        "A table with one row for each example and a column of classes: CSV, TSV, text, xlsx, "
        "LIBSVM or ARFF",
        key=desk.uploader,
        on_change=desk.receive,
        max_upload_size=limits.MAX_MEGABYTES,
    )
    if desk.shown is None:
        st.markdown(
            f"Up to {limits.MAX_ROWS:,} rows, {limits.MAX_COLUMNS:,} columns and "
            f"{limits.MAX_CELLS:,} cells. You will see how the file was understood before it is "
            "used. It is kept in the server's memory for this browser tab alone, so after a reload "
            "you will need to upload it again."
        )
    else:
        _review(desk, desk.shown)
    _catalogue()


def _review(desk: Desk, draft: Draft) -> None:
    understood, corrections = st.columns([3, 2], gap="large")
    with corrections:
        common = st.container()
        features, layout = st.expander("Text and missing values"), st.expander("Layout of the file")
        progress = st.container()
    table, reading, problem = None, None, None
    try:
        with progress, st.spinner("Reading…"):
            with layout:
                table, decimal = _layout(draft)
            reading = _meanings(draft, table, decimal, common, features)
    except InputError as error:
        problem = str(error)
    with understood:
        _actions(desk, draft, reading)
        if problem:
            st.error("This file cannot be used as it is read now.")
            st.text(problem)
        elif reading:
            _facts(reading)
    if table:
        with st.expander("The first rows, and every column"):
            _preview(table, reading)


def _layout(draft: Draft) -> tuple[Table, str | None]:
    def menu(label: str, name: str, options: dict[str, str]) -> str | None:
        words = {"index": None, "placeholder": GUESS, **draft.widget(name)}
        return st.selectbox(label, options, format_func=options.__getitem__, **words)

    sheet_place = st.container()
    header = menu("Header", "header", {name: name for name in HEADERS})
    separator = menu("Separator", "separator", {k: v.capitalize() for k, v in SEPARATORS.items()})
    decimal = menu("Decimal mark", "decimal", DECIMALS)
    ragged = st.checkbox("Skip ragged rows", **draft.widget("ragged"))
    sheets = draft.step("sheets", (), lambda: sheet_names(draft.content))
    with sheet_place:
        sheet = menu("Sheet", "sheet", {name: name for name in sheets}) if sheets[1:] else None
    choices: dict[str, Any] = {
        "header": HEADERS[header] if header else None,
        "sheet": sheet,
        "separator": separator,
        "skip_ragged": ragged,
    }
    # The header's words are part of the key, because True == 1.
    table = draft.step("table", (header, choices), lambda: open_table(draft.content, **choices))
    return table, decimal


def _meanings(draft: Draft, table: Table, decimal: str | None, common: Any, more: Any) -> Reading:
    names = tuple(table.columns)

    def columns(place: Any, label: str, name: str) -> list[str]:
        return place.multiselect(label, names, placeholder="None", **draft.widget(name, names))

    label = common.selectbox(
        "Label column", names, index=None, placeholder=GUESS, **draft.widget("label", names)
    )
    class_place = common.container()
    choices: dict[str, Any] = {
        "label": label,
        "decimal": decimal,
        "ignore": columns(common, "Columns to leave out", "ignore"),
        **{name: columns(more, words, name) for name, words in FEATURE_CORRECTIONS.items()},
        "missing": more.multiselect(
            "Other ways in which a missing value is written",
            ["-999", "-1", "inf", "-inf", "unknown"],
            accept_new_options=True,
            placeholder="Choose or type one",
            **draft.widget("missing"),
        ),
        "drop_incomplete": more.checkbox(
            "Leave out rows with a missing value", **draft.widget("incomplete")
        ),
    }
    version = (draft.results["table"][0], choices)
    whole = draft.step("all", version, lambda: interpret(table, draft.name, **choices))
    classes = tuple(whole.report.class_counts)
    if len(classes) == 2:
        return whole
    pair = class_place.multiselect(
        "Which two classes should be compared?",
        classes,
        max_selections=2,
        select_all=False,
        placeholder="Choose two",
        **draft.widget("classes", classes),
    )
    if len(pair) < 2:
        return whole
    return draft.step(
        "pair", (version, pair), lambda: interpret(table, draft.name, classes=pair, **choices)
    )


def _actions(desk: Desk, draft: Draft, reading: Reading | None) -> None:
    in_use = uploads.find(uploads.token())
    ready = draft.ready = reading if reading and len(reading.classes) == 2 else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(draft.name, width="stretch")
        if reading is None or reading is not in_use:
            st.button("Use this data", type="primary", disabled=not ready, on_click=desk.confirm)
        st.button("Back to the earlier file" if desk.earlier else "Forget it", on_click=desk.forget)
    if in_use is not None and reading is in_use:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(":green[**In use.**]", width="content")
            navigation.link("bapgs", "Watch it train →", data="upload")
            navigation.link("noise", "Add label noise →", data="upload")
            navigation.link("results", "Compare the losses →", sets="upload")
    elif in_use is not None:
        before = ", as it was read before these changes" if draft is desk.confirmed else ""
        st.text(f"The other pages still use {in_use.name}{before}.")
    if reading is not None and not ready:
        st.info(f"There are {len(reading.classes)} classes. Choose the two to compare.")


def _facts(reading: Reading) -> None:
    report = reading.report
    with st.container(gap="xsmall"):
        for topic, text in [*report.facts().items(), *(("Note", note) for note in report.notes)]:
            with st.container(horizontal=True, wrap=False):
                st.markdown(":orange[**Note**]" if topic == "Note" else f"**{topic}**", width=130)
                st.text(text, width="stretch")


def _preview(table: Table, reading: Reading | None) -> None:
    st.caption("As written")
    written = list(table.columns.items())[:PREVIEW_COLUMNS]
    st.dataframe(pa.table({name: cells[:PREVIEW_ROWS] for name, cells in written}), hide_index=True)
    if reading:
        read = zip(
            reading.feature_names[:PREVIEW_COLUMNS], reading.X[:PREVIEW_ROWS].T, strict=False
        )
        labels = {reading.report.label: reading.y[:PREVIEW_ROWS].tolist()}
        st.caption("As read")
        st.dataframe(labels | dict(read), hide_index=True)
        report, names = reading.report, list(table.columns)
        uses = {"Column": names, "Use": [report.use_of(name) for name in names]}
        gaps = {"Cells filled in": [report.missing.get(name, 0) for name in names]}
        st.dataframe(uses | gaps, hide_index=True)


def _catalogue() -> None:
    with st.expander("The paper's data sets: credit, licence and quirks"):
        for source in CATALOGUE.values():
            called = f", the paper's “{source.paper_name}”" * (source.paper_name != source.title)
            supply = "downloaded on request" if source.url else "included"
            st.markdown(
                f"**{source.title}**{called}: {source.rows:,} rows, {source.features} features, "
                f"{supply}. {source.quirks}  \n"
                f":small[Credit: {source.credit}. {source.citation}. Licence: {source.licence}.]"
            )
