"""The start page."""

import streamlit as st


def page() -> None:
    st.title("QTPSVM")
