"""The peer for the first view: the same kinds of widget, two charts and a table, and nothing to work out."""

import altair as alt
import pandas as pd
import streamlit as st

table = pd.DataFrame({"x": range(10), "y": range(10)})
with st.sidebar:
    st.file_uploader("File")
    st.selectbox("Column", list(table))
    st.segmented_control("Chart", ["Bars", "Line"])
    st.toggle("Switch")
with st.container(key="charts"):
    st.altair_chart(alt.Chart(table).mark_bar().encode(x="x", y="y"))
    st.altair_chart(alt.Chart(table).mark_line().encode(x="x", y="y"))
st.dataframe(table)
st.html('<i data-run="1"></i>')
