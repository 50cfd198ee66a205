"""The ways to name the mistake behind a failure. `feedback/explainer.py` puts them in order."""
