"""Exercises that are scored on a metric, such as accuracy on held-out data."""
