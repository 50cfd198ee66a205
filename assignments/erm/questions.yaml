- kind: matching
  name: Q_MITCHELL
  title: Task, performance measure and experience
  points: 3
  prompt: >-
    One system learns to tell indoor photographs from outdoor ones, another to model English, and
    a third to play an Atari game. Which part of Mitchell's definition is each of these?
  options:
    a: the task
    b: the performance measure
    c: the experience
  pairs:
    tagged_photos:
      text: Ten thousand photographs, each marked indoor or outdoor
      answer: c
      why: The marked photographs are what the system learns from.
    perplexity:
      text: The perplexity on text that was held back
      answer: b
      why: Perplexity is a number that says how well the model predicts.
    joystick:
      text: Choosing a joystick move from what is on the screen
      answer: a
      why: Choosing moves is the job itself, however well or badly it is done.
    next_word:
      text: Predicting the next word of a sentence
      answer: a
      why: This is what the language model is asked to do, not how it is judged or taught.
    practice_games:
      text: A million games that the system has played for practice
      answer: c
      why: The system improves by playing, so its own games are its data.
    share_right:
      text: The share of new photographs that are labelled rightly
      answer: b
      why: This number judges how well the labelling is done.

- kind: matching
  name: Q_KINDS_OF_LEARNING
  title: Kinds of learning
  points: 3
  prompt: Which kind of learning is each of these?
  options:
    a: supervised
    b: "unsupervised: clustering"
    c: "unsupervised: anomaly detection"
    d: "unsupervised: latent variables"
    e: reinforcement
  pairs:
    engine:
      text: Flagging engine readings that look unlike the rest, with no examples of faults
      answer: c
      why: There are no labels, and the aim is to find the few examples that do not fit.
    robot:
      text: A robot tries ways of walking, and is told only how far it got
      answer: e
      why: It acts and gets a reward. Nobody shows it the right movement.
    shoppers:
      text: Dividing shoppers into groups with similar baskets, with no groups given
      answer: b
      why: There are no labels, and the aim is to find groups of similar examples.
    x_rays:
      text: Learning to spot fractures from X-rays that a doctor has marked
      answer: a
      why: Every example comes with its right answer.
    survey:
      text: Finding a few hidden traits that explain the answers to 200 survey questions
      answer: d
      why: The traits are never observed. They are inferred as causes of what is.

- kind: choice
  name: Q_EIGENVALUES
  title: Why computing eigenvalues is not learning
  points: 1
  prompt: >-
    A library routine computes the eigenvalues of a matrix, improving its estimate step by step.
    Why is this not machine learning?
  options:
    a:
      text: Its output is a list of numbers, not a class.
      why: Regression also has numbers as its output, and it is learning.
    b:
      text: There is no way to measure how well it does.
      why: Its error and its running time are both good performance measures.
    c:
      text: The matrices that it has solved before do not make it any better at the next.
    d:
      text: It uses no random numbers.
      why: Many learners use none. Your own `erm` is one of them.
  answer: c

- kind: matching
  name: Q_SPACES
  title: The parts of a supervised problem
  points: 2
  prompt: >-
    A learner decides from the weight of an egg whether it will hatch, by choosing a rule of the
    form "it hatches if it weighs more than t grams". Name each part of the problem.
  options:
    a: the input space
    b: the output space
    c: the target function
    d: the hypothesis class
  pairs:
    rules:
      text: All the rules of that form, one for each t
      answer: d
      why: These are the candidates that the learner may choose from.
    outcomes:
      text: The two outcomes, "hatches" and "does not hatch"
      answer: b
      why: These are the values that a prediction can take.
    weights:
      text: All the weights that an egg can have
      answer: a
      why: These are the values that a hypothesis is applied to.
    nature:
      text: The true but unknown link from weight to outcome
      answer: c
      why: This is what the learner tries to approximate. It need not be one of the rules.

- kind: matching
  name: Q_FEATURES
  title: Kinds of feature
  points: 2
  prompt: Which kind fits each feature best?
  options:
    a: nominal
    b: ordinal
    c: numeric
    d: hierarchical
  pairs:
    shirt_size:
      text: "A shirt size: S, M, L or XL"
      answer: b
      why: The sizes have an order, but the steps between them have no fixed length.
    department:
      text: A product's place in a catalogue, such as Home > Kitchen > Kettles
      answer: d
      why: Each category lies inside a broader one, so they form a tree.
    shirt_number:
      text: The number on a footballer's shirt
      answer: a
      why: It is only a name. Number 10 is not twice number 5, nor better.
    rainfall:
      text: Yesterday's rainfall in millimetres
      answer: c
      why: Differences and ratios of rainfall mean something.

- kind: choices
  name: Q_REGRESSION
  title: Classification or regression
  points: 2
  prompt: Which of these are regression problems? Choose all that apply.
  options:
    a:
      text: Reading which digit is written in an image
      why: Digits look like numbers, but here they are ten classes. A 7 is not nearly an 8.
    b:
      text: Predicting tomorrow's price of a stock
      why: A price is a quantity, and a prediction can be more or less close to it.
    c:
      text: Recognising which employee a face belongs to
      why: Each employee is a class.
    d:
      text: Deciding whether a message is spam
      why: There are two classes, spam and not spam.
    e:
      text: Deciding whether the sentiment of a review is positive, neutral or negative
      why: The output is one of three categories.
    f:
      text: Predicting how many minutes of a film a viewer will watch, in order to recommend films
      why: The prediction is a quantity, even though it is then used to choose a film.
    g:
      text: Choosing the next word of a translation
      why: Each word of the vocabulary is a class, however many there are.
  answer: [b, f]

- kind: matching
  name: Q_WHEN_IT_LEARNS
  title: Training and inference, batch and online
  points: 1.5
  prompt: What is a spam filter doing in each case?
  options:
    a: batch training
    b: online training
    c: inference
  pairs:
    new_message:
      text: It labels a message that has just arrived, and stays as it was.
      answer: c
      why: A hypothesis is applied to a new input. Nothing is learned.
    overnight:
      text: It is rebuilt from the whole archive of marked mail.
      answer: a
      why: A hypothesis is chosen from all the examples at once.
    each_click:
      text: It adjusts itself each time that a user marks one message.
      answer: b
      why: It learns from examples one at a time, as they arrive.

- kind: choice
  name: Q_IID
  title: When examples are not i.i.d.
  points: 1.5
  prompt: Which of these data sets is farthest from being i.i.d.?
  options:
    a:
      text: A thousand throws of one loaded die
      why: The outcomes are not equally likely, but each throw is independent and has the same odds.
    b:
      text: The level of a river, measured every hour for a year
    c:
      text: The heights of people drawn at random from a census
      why: Random draws from one population are the model case of i.i.d. data.
    d:
      text: Messages drawn at random from an archive in which only 1% are spam
      why: A rare class does not make the draws depend on each other.
  answer: b

- kind: number
  name: Q_RISK
  title: An empirical risk by hand
  points: 1
  prompt: >-
    A hypothesis predicts 2, 5, 4 and 1 for four examples whose labels are 3, 5, 1 and 3. What is
    its empirical risk under the squared loss?
  answer: 3.5
  why: The losses are 1, 0, 9 and 4, and the risk is their mean.
  wrong:
    - {value: 14, why: That is the total loss. The risk is the mean.}
    - {value: 1.5, why: That is the risk under the absolute loss.}
    - {value: 0.75, why: That is the risk under the zero-one loss.}
    - {value: 2.25, why: "Each error is squared first, and the mean is taken afterwards."}

- kind: written
  name: Q_ZERO_RISK
  title: Is a risk of zero enough?
  points: 5
  prompt: >-
    A classmate gives `erm` an enormous hypothesis class. It returns a hypothesis whose empirical
    risk is 0, and they conclude that it will make no errors on new inputs. In four to six
    sentences, explain why this does not follow. Describe a hypothesis that shows it, and say how
    they could get a fair estimate, and what that estimate assumes about the data.
  rubric:
    - id: two_risks
      text: Separates the risk on the training examples from the risk on new inputs
      points: 1
    - id: large_class
      text: Explains that a large class can fit the sample by chance, or by memorising it
      points: 1
    - id: example
      text: Gives a hypothesis with no empirical risk that fails on new inputs, such as a lookup table
      points: 1
    - id: held_out
      text: Proposes testing on examples that played no part in choosing the hypothesis
      points: 1
    - id: same_distribution
      text: Notes that test examples and future inputs must come from the same distribution
      points: 1
