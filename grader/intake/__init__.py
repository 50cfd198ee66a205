"""From files, as students and LMSs send them, to `Submission` records."""
