"""From what the user did on the stage to the view that follows."""

from collections.abc import Mapping
from typing import Any

from qtpsvm.controls import Number
from qtpsvm.errors import InputError
from qtpsvm.links import View, open_link
from qtpsvm.scenes.scene import Gesture
from qtpsvm.ui import uploads


def interpret(request: Mapping[str, Any]) -> tuple[View, list[str]]:
    """The view that ``request`` leads to, and what had to be replaced on the way.

    A request has the ``link`` that it starts from, and one of:

    - ``open``: the link came from outside, such as the address bar;
    - ``turn``: the path of another page, to which the settings carry;
    - ``set``: link parameters, and ``typed`` if the user wrote the value;
    - ``slide``: a slider's name and position;
    - ``gesture``: a click or drag in a panel.
    """
    upload = uploads.find(request.get("token"))
    view = open_link(request["link"], upload)
    if "turn" in request:
        view = View(open_link(request["turn"]).page, view.carried().texts, upload)
        return view, view.problems
    if "open" in request:
        return view.without_defaults(), view.problems
    if "slide" in request:
        name, position = request["slide"]
        slider = view.table.get(name)
        if isinstance(slider, Number):
            view = view.changed({name: slider.write(slider.value_at(float(position)))})
    elif "gesture" in request and view.scene.pointer:
        panel, start, end, reach = request["gesture"]
        gesture = Gesture(panel, (start[0], start[1]), (end[0], end[1]), reach)
        view = view.changed(view.scene.pointer(view.values, gesture))
    elif "set" in request:
        before, view = view, view.changed(request["set"])
        if "typed" in request:
            return _typed(before, view, next(iter(request["set"])))
    # A change of the user's own may push other settings aside. A lost upload must be said, though.
    return view, [problem for problem in view.problems if problem.startswith(("data=", "sets="))]


def _typed(before: View, after: View, name: str) -> tuple[View, list[str]]:
    setting = after.table[name]
    try:
        setting.read(after.texts[name], before.values)
    except ValueError as error:
        if getattr(error, "nearest", None) is None:
            label = setting.symbol or setting.label
            raise InputError(f"{label} is unchanged: “{after.texts[name][:40]}” {error}.") from None
    return after, [problem for problem in after.problems if problem.startswith(f"{name}=")]
