"""The text that stands in a template where a written answer goes."""

PLACEHOLDER = "*Write your answer here.*"
