"""The walls around a runner. See docs/security.md."""
