weighted_knn_classify:
  votes[label] += 2 / distance: Doubling every weight changes no winner.
