"""Hold each session's uploaded data set, out of the reach of other sessions.

The only strong reference is in the session's state, so the data go when the session does.
"""

import secrets
from weakref import WeakValueDictionary

import streamlit as st

from qtpsvm.data.dataset import Dataset

_STATE_KEY = "upload.confirmed"
_BY_TOKEN: WeakValueDictionary[str, Dataset] = WeakValueDictionary()


def keep(data: Dataset) -> None:
    """Make ``data`` this session's upload, under a new token."""
    forget()
    fresh = secrets.token_urlsafe(24)
    _BY_TOKEN[fresh] = data
    st.session_state[_STATE_KEY] = (fresh, data)


def forget() -> None:
    """Drop this session's upload. Its token stops working at once."""
    _BY_TOKEN.pop(token() or "", None)
    st.session_state.pop(_STATE_KEY, None)


def token() -> str | None:
    """The unguessable name of this session's upload, if it has one."""
    held = st.session_state.get(_STATE_KEY)
    return held[0] if held else None


def find(token: str | None) -> Dataset | None:
    """The upload that a token names. This works in any thread, with or without a session."""
    return _BY_TOKEN.get(token) if isinstance(token, str) else None
