# Every hidden case is drawn from this seed. Keep it from students; `grader init` makes a new one.
seed: 20270102

# Students may rely on these, so grading first checks that they are installed.
libraries: [numpy, pandas, matplotlib.pyplot]

# Not promised, but common in notebooks: where installed, importing them costs a student no time.
optional_libraries:
  - scipy.spatial
  - scipy.stats
  - sklearn.datasets
  - sklearn.metrics
  - sklearn.model_selection
  - sklearn.neighbors
  - sklearn.preprocessing
  - sklearn.tree

limits:
  cpu_seconds: 5    # for each exercise, and for each top-level statement
  load_seconds: 15  # for all top-level statements together
  memory_mb: 512    # on top of the preloaded libraries
  output_kb: 16     # printed text kept for each exercise; more is dropped, at no cost
  scratch_mb: 64    # files written
