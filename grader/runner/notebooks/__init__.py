"""What code from a notebook needs: magics, plots, and the tests of nbgrader and Otter."""
