"""Has pytest load and run your code as grading does."""

from .lenient_import import prepare

as_in_grading = prepare('metrics', ['confusion_counts', 'confusion_matrix', 'accuracy', 'precision', 'recall', 'f1_score', 'train_test_split', 'k_fold', 'cross_validate', 'LOAN_ACCURACY'], 5.0)
