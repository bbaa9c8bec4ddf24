"""A link is the whole state: a page, one of its scenes, and its settings."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from urllib.parse import parse_qsl, urlencode, urlsplit

from qtpsvm import settings
from qtpsvm.controls import Coded, Number, Resolved, Setting, Switch, given
from qtpsvm.data.dataset import Dataset
from qtpsvm.data.edits import SCENE
from qtpsvm.data.lookup import UPLOAD
from qtpsvm.errors import InputError
from qtpsvm.figures.model import Axis, Figure, Panel
from qtpsvm.lessons import LESSON_SETTINGS
from qtpsvm.pages import all_pages
from qtpsvm.scenes.scene import Page, Scene

LONGEST_LINK = 100_000
STREAMLITS_OWN = ("embed", "embed_options")


def open_link(link: str, upload: Dataset | None = None) -> "View":
    """The view at a full URL or a path such as ``/losses?delta=0.3``. No host is contacted."""
    if len(link) > LONGEST_LINK:
        raise InputError(f"That link is longer than the limit of {LONGEST_LINK:,} characters.")
    try:
        parts = urlsplit(link.strip())
    except ValueError:
        raise InputError(f"{_short(link)} is not a link.") from None
    page = all_pages().get(parts.path.rstrip("/").rpartition("/")[2])
    if page is None:
        known = ", ".join(f"/{path}" for path in all_pages())
        raise InputError(f"There is no figure at {_short(parts.path or '/')}. Try {known}.")
    return View(page, dict(parse_qsl(parts.query, keep_blank_values=True)), upload)


@dataclass(frozen=True, eq=False)
class View:
    """``texts`` holds the link's parameters as given. ``values`` holds what is really used."""

    page: Page
    texts: Mapping[str, str]
    upload: Dataset | None = None

    @cached_property
    def scene(self) -> Scene:
        key = self.texts.get("view", "").strip().lower()
        return next((s for s in self.page.scenes if s.key == key), self.page.scenes[0])

    @cached_property
    def table(self) -> dict[str, Setting]:
        return _table(self.page.path, self.scene.key)

    @cached_property
    def values(self) -> Resolved:
        return Resolved(self.table, self.texts, self.upload)

    @cached_property
    def state(self) -> dict[str, str]:
        """The parameters worth keeping, made valid. Other pages' carried ones pass through."""
        state = {}
        for name, text in self.texts.items():
            if name in self.table:
                setting, value = self.table[name], self.values[name]
                # Another page may have another default, so a choice that carries is always kept.
                chosen = setting.carry and name not in self.values.refused
                if chosen or value != setting.fallback(self.values):
                    state[name] = setting.write(value)
            elif name in _carried():
                state[name] = text
        for name, setting in self.table.items():  # one that gave way stays where it was pushed
            yields = isinstance(setting, Number) and setting.ceiling
            if yields and self.values[name] != setting.default:
                state[name] = setting.write(self.values[name])
        return state

    @cached_property
    def link(self) -> str:
        pinned = {s.name: s.write(self.values[s.name]) for s in self.scene.settings if s.pinned}
        query = urlencode(pinned | self.state, safe=",")
        return f"/{self.page.path}?{query}".removesuffix("?")

    @property
    def problems(self) -> list[str]:
        """A sentence for each parameter of the link that could not be used as it stood."""
        found = []
        for name, text in self.texts.items():
            if name in self.table:
                used = self.table[name].write(self.values[name])
                if why := self.values.refused.get(name):
                    outcome = f"replaced by {_short(used)}" if used else "left out"
                    found.append(f"{name}={_short(text)} {why}: {outcome}.")
            elif name not in _carried() and name not in STREAMLITS_OWN:
                found.append(f"{_short(name)} is not a setting of /{self.page.path}: left out.")
        return found

    @property
    def shown(self) -> list[Setting]:
        """The scene's settings that have a control at the moment."""
        every = (s for s in self.scene.settings if s not in self.scene.unseen)
        return [s for s in every if given(s.shown, self.values)]

    @property
    def uses_upload(self) -> bool:
        """Whether the figure is drawn from the user's file, by choice or by default."""
        used = {setting.name: self.values[setting.name] for setting in self.scene.settings}
        return used.get("data") == UPLOAD or UPLOAD in used.get("sets", ())

    @property
    def caption(self) -> str:
        """The settings in words, as plain text."""
        parts = []
        for s in (s for s in self.shown if s.captioned):
            if isinstance(s, Switch):
                parts += [s.label] * self.values[s.name]
            elif not isinstance(s, Coded) and (text := s.display(self.values)):
                parts.append(f"{s.symbol} = {text}" if s.symbol else f"{s.label}: {text}")
        return " · ".join(parts)

    def changed(self, changes: Mapping[str, str | None]) -> "View":
        """This view with new link parameters. None puts one back to its default."""
        texts: dict[str, str | None] = dict(self.texts)
        for name in changes.keys() & self.table.keys():
            texts |= dict.fromkeys(self.table[name].resets)
        texts |= changes
        return replace(self, texts={n: text for n, text in texts.items() if text is not None})

    def sweep(self, name: str, count: int) -> list["View"]:
        """Up to ``count`` views along the slider or player ``name``, from end to end."""
        setting = self.table.get(name)
        if not isinstance(setting, Number) or setting not in self.shown:
            known = ", ".join(s.name for s in self.shown if isinstance(s, Number))
            raise InputError(f"{_short(name)} is not a slider of this figure. Try {known}.")
        stops = setting.sweep(self.values, count)
        return [self.changed({name: setting.write(value)}) for value in stops]

    def without_defaults(self) -> "View":
        """The same view, less what the link merely pins, which should not follow to other pages."""
        keep = set(SCENE) if self.texts.get("edits") else set()
        usual = {
            name
            for name in self.texts.keys() & self.table.keys() - keep
            if self.values[name] == self.table[name].fallback(self.values)
        }
        return replace(self, texts={n: text for n, text in self.state.items() if n not in usual})

    def carried(self) -> "View":
        """This view with only the settings that follow the user from page to page."""
        return replace(self, texts={n: text for n, text in self.texts.items() if n in _carried()})

    def figures(self, hurried: bool = False) -> Iterator[Figure]:
        """The figure as it grows, zoomed and with curves hidden as the link says.

        If ``hurried``, as during a drag, notes that are slow to write stay short.
        """
        drawn = self.scene.draw(self.values)
        for figure in [drawn] if isinstance(drawn, Figure) else drawn:
            notes = figure.notes if hurried else [note.in_full() for note in figure.notes]
            yield replace(figure, panels=list(map(self._as_viewed, figure.panels)), notes=notes)

    def figure(self) -> Figure:
        """The finished figure."""
        return deque(self.figures(), maxlen=1)[0]

    def _as_viewed(self, panel: Panel) -> Panel:
        if hidden := self.values["hide"]:
            traces = [t | {"visible": t.get("legendgroup") not in hidden} for t in panel.traces]
            panel = replace(panel, traces=traces)
        if box := self.values["zoom"].get(panel.key):
            panel = replace(panel, x=_zoomed(panel.x, *box[:2]), y=_zoomed(panel.y, *box[2:]))
        return panel


def _zoomed(axis: Axis, low: float, high: float) -> Axis:
    if axis.log:  # a zoom on a log axis is written in decades
        low, high = (10 ** min(max(end, -30), 30) for end in (low, high))
    return replace(axis, range=(low, high)) if low != high else axis


@cache
def _table(path: str, scene: str) -> dict[str, Setting]:
    """Every setting of a page. Where its scenes differ about one, this scene's wins."""
    page = all_pages()[path]
    scenes = sorted(page.scenes, key=lambda s: s.key == scene)
    every = [page.tabs, *(s for each in scenes for s in each.settings)]
    return {setting.name: setting for setting in (*every, *settings.VIEW, *LESSON_SETTINGS)}


@cache
def _carried() -> frozenset[str]:
    tables = (_table(page.path, "") for page in all_pages().values())
    return frozenset(name for table in tables for name, s in table.items() if s.carry)


def _short(text: str) -> str:
    one_line = " ".join(text.split())
    return one_line if len(one_line) <= 40 else one_line[:39] + "…"
