"""The app: `streamlit run app.py`."""

from dtviz.ui import shell

shell.run()
