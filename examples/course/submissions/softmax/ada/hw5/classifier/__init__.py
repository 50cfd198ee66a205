"""A softmax classifier. You write the marked parts of losses.py and model.py."""
