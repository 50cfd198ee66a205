"""The trusted side: it puts cases to a runner, and judges what comes back as data."""
