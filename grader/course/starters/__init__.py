"""References that are also the starter code: solution markers, and projects of many files."""
