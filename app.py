"""The app: `streamlit run app.py`."""

from dtviz.ui import loading

loading.run()
