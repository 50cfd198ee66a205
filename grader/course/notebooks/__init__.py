"""Assignments whose source is a master notebook, written for nbgrader or for Otter."""
