"""See how a decision tree learns."""
