"""Putting the stage into a Streamlit page."""

from typing import Any

import streamlit as st

from qtpsvm.ui import uploads
from qtpsvm.ui.stage.routes import prefix

_LOADER = """
export default function (component) {
  import(location.origin + component.data.script).then((script) => script.mount(component))
  return () => document.body.classList.remove("qt-presenting")
}
"""


def stage(path: str) -> None:
    """Show the page ``path``."""
    _mount("stage", path, path=path, token=uploads.token())


def teaser(link: str, slider: str) -> None:
    """Show the top row of the figure at ``link``, with one slider."""
    _mount("teaser", "start", link=link, slider=slider)


def _mount(script: str, key: str, **data: Any) -> None:
    component = st.components.v2.component("qtpsvm_stage", js=_LOADER, isolate_styles=False)
    data["script"] = f"{prefix()}/ui/{script}.js"
    component(key=f"{script}-{key}", data=data)
