naive_bayes:
  scores[label] = len(members) * len(data): Scaling every score alike changes no winner.
