"""Has pytest load and run your code as grading does."""

from .lenient_import import prepare

as_in_grading = prepare('knn', [], 5.0)
