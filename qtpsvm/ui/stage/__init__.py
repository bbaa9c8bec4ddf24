"""The live stage: a component in the page, and the socket on which Python answers it.

Streamlit's sliders report only on release, and its charts remount on each change. So the stage
sends every move over a socket of its own, and paints the changes that come back. The state is a
link that the browser holds; the server keeps only the last picture, to send differences from it.
"""
