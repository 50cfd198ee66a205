- name: Q_VORONOI
  kind: choice
  title: Voronoi cells and 1NN
  prompt: Where does the decision boundary of 1NN, with the Euclidean distance, run?
  points: 2
  options:
    a:
      text: Along every border between two Voronoi cells.
      why: Where two cells have the same label, crossing their border changes no prediction.
    b:
      text: Along one straight line, halfway between the means of the classes.
      why: That is the nearest-mean classifier. In 1NN every training point has a cell of its own.
    c:
      text: Along the borders between Voronoi cells whose points have different labels.
    d:
      text: Along circles around the training points.
      why: The places equally far from two points form a straight line, not a circle.
  answer: c

- name: Q_STANDARDIZE
  kind: choices
  title: Why standardise
  prompt: >
    Customers are described by their age in years and their income in dollars.
    Which of these statements about kNN on this data are true?
  points: 3
  options:
    a:
      text: Without standardising, income all but decides who the neighbours are.
      why: Incomes differ by thousands and ages by tens, so age hardly changes a distance.
    b:
      text: After standardising, a feature that has nothing to do with the label does no harm.
      why: Standardising gives every feature the same say, a useless one included.
    c:
      text: The test set should be standardised by its own mean and deviation.
      why: The two sets would be on different scales, and one customer would land in two places.
    d:
      text: After standardising, it makes no difference whether income was in dollars or in cents.
      why: A change of unit scales the values, their mean and their deviation alike, and cancels.
  answer: [a, d]

- name: Q_ROOT_WEIGHT
  kind: choice
  title: The weight √d
  prompt: A classmate lets each neighbour vote with weight √d, where d is its distance. What is wrong with that?
  points: 2
  options:
    a:
      text: Nothing. The root keeps the distances in order, so the same label wins as with 1/d.
      why: The root keeps the order of the distances, but 1/d reverses it, and that is its purpose.
    b:
      text: The weight grows with distance, so the least similar neighbours count most.
    c:
      text: The weight is undefined for a neighbour at distance 0.
      why: The root of 0 is 0. It is 1/d that needs a rule for that case.
    d:
      text: The weights do not add up to 1.
      why: Nor do the weights 1/d. Scaling all weights alike never changes the winner.
  answer: b

- name: Q_WEIGHT_SHARE
  kind: number
  title: A weighted vote
  prompt: >
    The three nearest neighbours of a point are a cat at distance 1, and dogs at distances 3 and 6.
    With weights 1/d, what fraction of the total weight goes to cat? Give three decimals.
  points: 2
  answer: 0.6666667
  why: Divide the cat's weight by the sum of all three weights.
  wrong:
    - value: 0.3333333
      why: That is the dogs' share of the weight, or the cat's share of an unweighted vote.
    - value: 0.1
      why: That takes the distance itself as the weight. The weight is its reciprocal.
    - value: 1
      why: That is the cat's weight. Divide it by the total.

- name: Q_INSTANCE_BASED
  kind: matching
  title: Strengths and weaknesses
  prompt: Match each observation about kNN with the property that explains it.
  points: 4
  options:
    a: It puts off all its work until a question is asked.
    b: Every feature counts in the distance.
    c: It assumes no shape for the boundary, and decides locally.
  pairs:
    new_data:
      text: New examples can be used at once, with no retraining.
      answer: a
      why: Training is only storing, so there is no model to fit again.
    spirals:
      text: With enough data it separates two interlocking spirals.
      answer: c
      why: Each prediction depends on nearby points alone, so the boundary can take any shape.
    noise:
      text: Adding 100 columns of random numbers ruins its accuracy.
      answer: b
      why: The useless columns swamp the useful ones, until all points are about equally far apart.
    slow:
      text: With a million stored examples, each prediction is slow.
      answer: a
      why: Nothing was summarised beforehand, so each question searches the stored examples.

- name: Q_VORONOI_PLOT
  kind: plot
  title: Plot the Voronoi cells
  prompt: >
    Plot the Voronoi cells of the eight training points under "By hand", with matplotlib. One way
    is to call `voronoi_cells` on a grid of about 100 by 100 and colour the result. Mark the training points so
    that their labels can be told apart, and mark A and B. Draw it at the top level of your
    notebook or module, not under `if __name__ == "__main__":`.
  points: 3
  rubric:
    - {id: cells, text: Eight cells with straight borders in the right places, points: 2}
    - {id: points, text: "The training points with their labels, and A and B, are marked", points: 1}

- name: Q_WHEN_KNN
  kind: written
  title: When to use kNN
  prompt: >
    A phone app must recognise 500 kinds of plant, at once and offline, from the raw pixels of a
    photo. There are two million labelled photos, and users keep adding new kinds. In four or five
    sentences, give one reason for using kNN here, two against, and one change that would make it
    more suitable.
  points: 4
  rubric:
    - {id: for, text: "A reason for: new kinds need no retraining, or any boundary can be learnt", points: 1}
    - {id: cost, text: "Against: all photos must be stored, and searched for each prediction", points: 1}
    - {id: distance, text: "Against: distances between raw pixels say little about the plant", points: 1}
    - {id: remedy, text: "A fitting change, such as better features, fewer stored examples or an index", points: 1}
