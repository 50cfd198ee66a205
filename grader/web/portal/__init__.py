"""The site on which students submit and read their reports. Review is mounted inside it."""
