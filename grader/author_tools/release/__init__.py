"""Making the folder that students get. `template` puts it together, and `folder` writes it.

- What students work in: `starter`, `stubs`, `handout` and `notebook`; for a project `project`,
  and for a master `imported`.
- The public tests: the `public_*` modules. `pruning` and `shared_data` cut a pytest suite down.
- What is copied to run on a student's machine: `checker`, `lenient_import` and `notebook_tests`.
- What stops a release: `leaks` reads texts, and `exposure` and `held_out` read whole files.
"""
