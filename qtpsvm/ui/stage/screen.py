"""Everything that the stage shows for a view, as one description."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from qtpsvm.controls import Setting, given
from qtpsvm.figures import browser
from qtpsvm.figures.model import Action, Figure, Note
from qtpsvm.figures.text import as_html
from qtpsvm.lessons import LESSONS
from qtpsvm.links import View, open_link

PRESENTING = 1.4
"""How much larger type and lines are in presenter mode."""
LONGEST_ADDRESS = 6000
"""Web servers refuse addresses of about 8 kB, and many edited points would pass that."""


def screen(view: View, figure: Figure, theme: str) -> dict[str, Any]:
    values, scene, page = view.values, view.scene, view.page
    address, caveat = _address(view)
    scale = PRESENTING if values["present"] else 1.0
    unzoom = [Action("Reset zoom", {"zoom": None})] if values["zoom"] else []
    return {
        "state": f"/{page.path}?{urlencode(view.state, safe=',')}",
        "address": address,
        "caveat": caveat,
        "present": values["present"],
        "question": scene.question,
        "tabs": page.tabs.control(values) | {"kind": "buttons"},
        "controls": _controls(scene.controls, view),
        "more": _controls(scene.more, view),
        "moreTitle": scene.more_title,
        "player": scene.player and scene.player.control(values) | {"pace": scene.pace},
        "presets": _actions([*scene.presets, _reset(view)]),
        "actions": _actions([*figure.actions, *unzoom]),
        "hidden": list(values["hide"]),
        "zoom": view.table["zoom"].write(values["zoom"]),
        "notes": [_note(note) for note in figure.notes],
        "abridged": any(note.sequel for note in figure.notes),
        "progress": figure.progress,
        "lesson": _lesson(view),
        "figure": browser.describe(figure, theme, scale),
    }


def _controls(settings: Sequence[Setting], view: View) -> list[dict[str, Any]]:
    return [s.control(view.values) for s in settings if given(s.shown, view.values)]


def _reset(view: View) -> Action:
    kept = ("view", "present", "lesson", "answer", "edits")
    names = [name for name in (*view.table, *view.texts) if name not in kept]
    changes: dict[str, str | None] = dict.fromkeys(names)
    if number := view.values["lesson"]:
        changes |= {"answer": None, **open_link(LESSONS[number - 1].link).texts}
    return Action("Reset", changes, "Put every setting back. Edited points stay.")


def _actions(actions: Sequence[Action]) -> list[dict[str, Any]]:
    return [action._asdict() for action in actions]


def _note(note: Note) -> dict[str, Any]:
    text = as_html(f"{note.text} {note.hint}".strip())
    return {"text": text, "warning": note.warning, "actions": _actions(note.actions)}


def _address(view: View) -> tuple[str, str]:
    """The link for the address bar, and what it cannot carry."""
    address, left_out = view.link, []
    if len(address) > LONGEST_ADDRESS:
        address = view.changed({"edits": None}).link
        left_out.append("There are too many edited points for a link: export them as CSV.")
    if view.uses_upload:
        left_out.append("Your uploaded file does not travel in a link.")
    return address, " ".join(left_out)


def _lesson(view: View) -> dict[str, Any]:
    number, mode = view.values["lesson"], "&present=1" * view.values["present"]

    def step(n: int) -> str | None:
        return LESSONS[n - 1].address + mode if 1 <= n <= len(LESSONS) else None

    if number and not LESSONS[number - 1].link.startswith(f"/{view.page.path}"):
        number = 0  # its words are about another page
    described = {"number": number, "previous": step(number - 1), "next": step(number + 1)}
    if number:
        lesson = LESSONS[number - 1]
        described |= {
            "heading": f"{number}/{len(LESSONS)} · {lesson.title}"
            + "." * lesson.title[-1].isalpha(),
            "opening": step(number),
            "outcome": f"{lesson.answered}&lesson={number}&answer=1{mode}",
            "scene": lesson.scene,
            "predict": lesson.predict,
            "attempt": lesson.attempt,
            "explain": lesson.explain if view.values["answer"] else "",
        }
    return described
