"""Has pytest load and run your code as grading does."""

from .lenient_import import prepare

as_in_grading = prepare('id3', [], 5.0)
