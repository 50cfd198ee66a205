"""The web application in which TAs mark a class."""
