- name: Q_GREEDY
  kind: choices
  title: How ID3 searches
  prompt: Which of these statements about ID3 are true?
  points: 3
  options:
    a:
      text: It always finds the smallest tree that fits the training data.
      why: It looks one split ahead only, and the split that gains most may lead to a larger tree.
    b:
      text: It chooses the root first, and never reconsiders a split.
      why: That is what greedy and top-down mean. There is no backtracking.
    c:
      text: It can undervalue two attributes that tell the label only together.
      why: Each attribute is scored alone. In XOR both have gain 0, yet together they tell all.
    d:
      text: It ranks the attributes once, on the whole table, and uses them in that order.
      why: Gains are worked out afresh at each node, so two branches may choose differently.
  answer: [b, c]

- name: Q_ENTROPY
  kind: matching
  title: Entropy 0 and 1
  prompt: Match each set of labels with its entropy, without a calculator.
  points: 4
  options:
    a: exactly 0 bits
    b: more than 0 bits, but less than 1
    c: exactly 1 bit
    d: more than 1 bit
  pairs:
    two_even:
      text: 6 cats and 6 dogs
      answer: c
      why: Two equally likely classes are one fair coin toss, which is one bit.
    one_class:
      text: 12 cats
      answer: a
      why: The label is certain, so learning it tells you nothing.
    three_even:
      text: 4 cats, 4 dogs and 4 mice
      answer: d
      why: An even split among c classes has log₂ c bits, which is 1 only for two classes.
    two_uneven:
      text: 11 cats and 1 dog
      answer: b
      why: The label is not certain, but it is easier to guess than a fair coin.

- name: Q_MOST_GAIN
  kind: number
  title: The most that a split can gain
  prompt: >
    A table has 16 rows, with 2 in each of 8 classes. One attribute has a different value in every
    row. How many bits does a split on it gain?
  points: 2
  answer: 3
  why: Every part is pure, so the gain is all of the entropy that the labels had before.
  wrong:
    - value: 0
      why: That is the entropy after the split. The gain is how much the split removed.
    - value: 1
      why: An even split has entropy 1 only with two classes.
    - value: 4
      why: That is the entropy of the attribute. A split cannot gain more than the labels have.

- name: Q_DISCRETIZE
  kind: choice
  title: When to discretise
  prompt: Which of these attributes should be cut into ranges before ID3 uses it?
  points: 2
  options:
    a:
      text: Blood group, which is A, B, AB or O.
      why: It has few values and they have no order, so there are no ranges to form.
    b:
      text: Smoker, which is stored as 0 or 1.
      why: It is written as a number, but has only two values and can be split on as it is.
    c:
      text: Patient number, which is different in every row.
      why: It says nothing about a new patient, in ranges or otherwise. Leave it out.
    d:
      text: Body temperature, which is measured to a hundredth of a degree.
  answer: d

- name: Q_RULES
  kind: choice
  title: Reading rules off a tree
  prompt: |
    When does this tree say "walk"?

    ```python
    {"Sky": {"clear": "walk", "rain": {"Trip": {"short": "walk", "long": "bus"}}, "snow": "bus"}}
    ```
  points: 2
  options:
    a:
      text: When Sky is clear, or when Sky is rain and Trip is short.
    b:
      text: When Sky is clear, or when Trip is short.
      why: A rule needs every condition on its path. A short trip in snow goes by bus.
    c:
      text: When Sky is clear and Trip is short.
      why: Conditions are joined by "and" along one path only. Different paths are joined by "or".
    d:
      text: Whenever Sky is not snow.
      why: Under rain the tree asks a second question, and a long trip goes by bus.
  answer: a

- name: Q_BASELINES
  kind: choice
  title: What the baselines are for
  prompt: >
    On new data your tree is right 91% of the time, and ZeroR 90% of the time.
    What can you conclude?
  points: 1
  options:
    a:
      text: The tree has learnt a lot, since it is right nine times in ten.
      why: So is a learner that never looks at an attribute. Accuracy means little without a baseline.
    b:
      text: One class has 90% of the new rows, and the tree adds little to always guessing it.
    c:
      text: ZeroR is a kind of decision tree learner, so the two were bound to be close.
      why: ZeroR is a baseline that ignores the attributes. A tree can be far better than it.
  answer: b

- name: Q_GREEDY_FAILS
  kind: written
  title: Where greed fails
  prompt: >
    The label is "yes" when exactly one of two switches is on. A table lists 40 trials, 10 for each
    setting of the switches, and also records the day of the week, which has no effect. In four or
    five sentences: what does each switch gain at the root, what is ID3 likely to split on first and
    why, and how does its tree compare with the smallest right one?
  points: 4
  rubric:
    - {id: zero, text: "Each switch alone gains 0, as both of its parts stay evenly split", points: 1}
    - {id: day, text: "The day is likely to be chosen, as it gains a little by chance", points: 1}
    - {id: larger, text: "The tree is larger than the one on the two switches, or does worse on new data", points: 1}
    - {id: greedy, text: "The cause: ID3 scores one attribute at a time and never goes back", points: 1}
