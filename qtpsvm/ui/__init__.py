"""The Streamlit pages, and the live stage that they stand on."""
