"""What the server offers beside Streamlit: the stage's files and its sockets."""

from pathlib import Path

import streamlit as st
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from qtpsvm.figures import browser
from qtpsvm.ui.stage import exporting, live


class _Revalidated(StaticFiles):
    """Browsers must not keep running an old script against an upgraded server."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        if path.endswith(".js"):  # Windows' registry can call these plain text
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def prefix() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/stage" if base else "/stage"


def routes() -> list[BaseRoute]:
    inside = [
        WebSocketRoute("/live", live.endpoint),
        WebSocketRoute("/export", exporting.endpoint),
        Mount("/plotly", _Revalidated(directory=browser.plotly_js().parent)),
        Mount("/figures", _Revalidated(directory=browser.STATIC)),
        Mount("/ui", _Revalidated(directory=Path(__file__).parent / "static")),
    ]
    return [Mount(prefix(), routes=inside)]
