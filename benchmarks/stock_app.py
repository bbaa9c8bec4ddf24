"""The baseline: the same figures on ``st.slider`` and ``st.plotly_chart``."""

import streamlit as st

from qtpsvm.figures.browser import plotly_dict
from qtpsvm.links import open_link

st.set_page_config(layout="wide")
view = open_link(st.query_params["link"])
setting = view.table[st.query_params["slider"]]
low, high = map(float, setting.track(view.values))
start = float(setting.position(view.values[setting.name]))
position = st.slider(setting.symbol or setting.label, low, high, start, float(setting.step))
view = view.changed({setting.name: setting.write(setting.value_at(position))})
panels = view.figure().panels[:3]
for column, panel in zip(st.columns(len(panels)), panels, strict=True):
    column.plotly_chart(plotly_dict(panel, "light"), key=panel.key, theme=None)
