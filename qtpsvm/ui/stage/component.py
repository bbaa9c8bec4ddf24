"""Putting the stage into a Streamlit page."""

import streamlit as st

from qtpsvm.ui import uploads
from qtpsvm.ui.stage.routes import prefix

_LOADER = """
export default function (component) {
  const address = `${location.origin}${component.data.base}/ui/stage.js`
  import(address).then((stage) => stage.mount(component))
}
"""


def stage(path: str) -> str | None:
    """Show the page ``path``. Returns another page's path once the stage has moved on to it."""
    mount = st.components.v2.component("qtpsvm_stage", js=_LOADER, isolate_styles=False)
    data = {"base": prefix(), "path": path, "token": uploads.token()}
    moved: str | None = mount(key=f"stage-{path}", data=data, on_moved_change=lambda: None).moved
    return moved
