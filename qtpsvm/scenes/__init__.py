"""Scenes: pure functions from settings to a figure. Nothing here knows of Streamlit."""
