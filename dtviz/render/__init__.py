"""Pictures, text and code made from a model."""
