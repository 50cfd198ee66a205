OnlineERM:
  self._total_loss = dict.fromkeys(hypotheses, 1.0): >-
    The same start is added to every total, so the same hypothesis has the least.
