"""The cases of an exercise: drawing them, what each expects, and writing one out as Python."""
