"""Finding out, before release, whether an assignment is sound."""
