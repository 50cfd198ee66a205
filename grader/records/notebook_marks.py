"""The marks by which the parts of an imported notebook are known, in every stage."""

LABEL_KEY = "grader_label"  # In a released cell's metadata, where it has no id of nbgrader's.
CHECKER_LABEL = "grader-checker"  # The released cell that defines `grader.check`.
# How the two released cells that submit to the portal begin.
SUBMIT_HEADING, SUBMIT_TITLE = "## Submit\n\nSave this notebook", "# @title Submit this notebook"
IGNORED_TAG = "otter_ignore"  # A student puts it on a cell that is not to be run.
AUTOTEST = "same_as_master"  # The function that an AUTOTEST line of nbgrader's becomes a call of.
