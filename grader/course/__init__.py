"""A course as its instructor wrote it: settings, exercises, questions and the cases they give."""
