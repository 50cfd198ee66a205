- kind: matching
  name: Q_ERROR_TYPES
  title: Type I and type II errors
  points: 4
  prompt: >-
    A smoke alarm is a classifier whose positive class is "fire". What is each of these events?
  options:
    a: a true positive
    b: a true negative
    c: a type I error
    d: a type II error
  pairs:
    steam:
      text: It rings because of steam from the shower.
      answer: c
      why: It says "fire" when there is none. A false positive is a type I error.
    quiet_night:
      text: It stays silent through an ordinary night.
      answer: b
      why: It says "no fire", and it is right.
    smoulder:
      text: It stays silent while a sofa burns.
      answer: d
      why: It misses a real fire. A false negative is a type II error.
    pan:
      text: It rings when a pan catches fire.
      answer: a
      why: It says "fire", and it is right.

- kind: choice
  name: Q_SCREENING
  title: Precision against recall
  points: 2
  prompt: >-
    A first screening test looks for a rare disease. Everyone whom it flags gets a cheap, harmless
    second test, but a patient whom it misses goes untreated. With "ill" as the positive class,
    which score most needs to be high?
  options:
    a:
      text: Precision
      why: Precision falls with false alarms, and here those cost only a cheap second test.
    b:
      text: Accuracy
      why: The disease is rare, so a test that flags nobody already has a high accuracy.
    c:
      text: The share of healthy people who are cleared
      why: That says nothing about the ill, and it is missing them that does the harm.
    d:
      text: Recall
  answer: d

- kind: choices
  name: Q_FLAG_EVERYTHING
  title: A classifier that always says yes
  points: 2
  prompt: >-
    One payment in fifty is fraud, the positive class. A classifier flags every payment as fraud.
    Which statements are true? Choose all that apply.
  options:
    a:
      text: Its recall is 1.
      why: Every fraud is flagged, so none is missed.
    b:
      text: Its precision is 1.
      why: Of all the payments that it flags, only one in fifty is fraud.
    c:
      text: Its F1 score is about a half.
      why: That is the ordinary mean. The harmonic mean stays close to the lower score.
    d:
      text: It makes no type II errors.
      why: A type II error is a missed positive, and this classifier misses none.
    e:
      text: Its accuracy equals its precision.
      why: It is right only on the frauds and it flags everything, so both are one in fifty.
  answer: [a, d, e]

- kind: number
  name: Q_F1
  title: An F1 score by hand
  points: 2
  prompt: >-
    A classifier has a precision of 0.9 and a recall of 0.3. What is its F1 score, to three
    decimals?
  answer: 0.45
  why: F1 is the harmonic mean, twice the product over the sum, which is 0.54 / 1.2.
  wrong:
    - {value: 0.6, why: That is the ordinary mean. F1 is the harmonic mean.}
    - {value: 0.52, why: That is the geometric mean. F1 is the harmonic mean.}
    - {value: 0.225, why: The factor of 2 is missing.}
    - {value: 0.27, why: That is the product alone. A mean lies between the two scores.}

- kind: choices
  name: Q_SPLIT_OR_FOLDS
  title: A 70/30 split against 10-fold cross-validation
  points: 3
  prompt: >-
    You have 200 examples. Compared with one 70/30 split, what is true of 10-fold cross-validation?
    Choose all that apply.
  options:
    a:
      text: Some model is tested on examples that it was trained on.
      why: Each model is tested only on the one fold that was kept from it.
    b:
      text: Every example is used for testing exactly once.
      why: The ten test folds cover the data without overlap. The single split tests only 60.
    c:
      text: Each model is trained on more examples.
      why: Each is trained on 180 examples, against 140.
    d:
      text: It takes less computing time, since each test set is smaller.
      why: It trains ten models instead of one, and tests more examples in all.
    e:
      text: Its estimate usually depends less on which examples happen to be held out.
      why: It averages over ten test sets, so one lucky or unlucky set matters less.
  answer: [b, c, e]

- kind: written
  name: Q_ADVISE_THE_BANK
  title: Is 97% good?
  points: 7
  prompt: >-
    A vendor offers a bank a classifier that predicts which loans will default. It scored 97%
    accuracy on one 70/30 split of 300 loans, of which 9 defaulted. In five to eight sentences,
    advise the bank. What does the 97% show? Which scores should it ask for, what does each kind
    of error cost it, and how should the scores be measured?
  rubric:
    - id: baseline
      text: Notes that always predicting "repaid" also scores about 97%
      points: 2
    - id: scores
      text: Asks for precision and recall on the defaults, or for F1 or the confusion matrix
      points: 2
    - id: costs
      text: Ties a false positive to a good customer refused, and a false negative to a loan lost
      points: 1
    - id: small_test_set
      text: Notes that the test set holds only about three defaults, so any score is very uncertain
      points: 1
    - id: cross_validation
      text: Recommends cross-validation or more data, so that more defaults are tested
      points: 1
