"""Values as the judge and the runner both know them: compared, written out, and sent."""
