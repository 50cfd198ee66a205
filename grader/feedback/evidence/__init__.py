"""What is known about a failure: unscored cases, replies to them, and the smallest that fails."""
