"""Every constant of the default method that can move a verdict, with where its value comes from.

Unless a note says otherwise, a value was chosen on Office-31, CIFAR-10N and made-up features. "Worth" is the
largest loss, in points, without the constant or at the value given, over nine small tasks from six real sets
and one made-up one, with two seeds.
"""

# Cross-fitted EM

FOLDS = 5
"""The usual number."""

HELD_OUT_RANGE = (1500, 6000)
"""Labels held out over all runs. 500 are too few to show that a crowd's mistakes follow a pattern."""

HELD_OUT_CELLS = 2_000_000
"""Held-out labels times classes. It bounds the M-step's time."""

STEPS = 3
"""Worth 3 of F1 against 2. A fourth gains nothing."""

TARGET_SHARPNESS = 0.6
"""On the logits in the targets, so that labels can still overturn a first impression. Worth 10 of F1."""

FIRST_WEIGHTS = (1, 1, 0, 0)
"""Where the scorers' weights start, in the order of `SCORERS`."""

MOST_UNLABELLED = 20_000
"""Unlabelled objects in the fit. It bounds time, and their sway over a few labels."""

LEAST_SKILL = 5.0
"""Nats by which the scorers must beat guessing. Chance does so once in e⁵ = 148 times at most."""

# The pilot, which chooses the model of noise

PILOT_LANDMARKS = 256
"""This and the next three bound its time."""

PILOT_OBJECTS = 20_000

PILOT_OBJECTS_PER_CLASS = 30

FEWEST_IN_A_DOMAIN = 200

LEAST_GAIN = 0.04
"""Nats for each mistake that class-conditional noise must gain. Worth 0.8 of mAP at 80% noise."""

LEAST_GAIN_IF_RANDOM = 0.25
"""The same where the plain mistakes land at random. Chosen on Omniglot, where it is worth 3 of AP."""

# Scorers

RIDGE = 0.3
"""Worth 1.6 of mAP against 1."""

COMPONENTS = 256
"""Principal components, or four for each class if that is more."""

MOST_COMPONENTS = 384

WHITENING = 1 / 3
"""The power of its variance that each component is divided by. Worth 3.9 of mAP."""

SCORE_SCALE = 10.0
"""Brings cosines and regression scores to the scale of logits, so that all weights are near 1."""

LEAST_QUOTA = 20
"""Items of each label that a kind borrows up to. Chosen on furniture photos beside ModelNet10's meshes."""

HANDOVER = (0.45, -0.8, 0, 0)
"""What each weight gains for queries, in units of the prototypes' weight. Worth 0.8 of mAP."""

QUERY_PENALTY = 10.0
"""L2, on a kind's own weights for leaving the fit's. Chosen on ModelNet10."""

FEWEST_TO_WEIGH = 50
"""Labelled items. With fewer, no test could tell blocks of features apart."""

BLOCK_POWER = 0.75
"""A block is scaled by its weight to this power. Chosen on traffic signs, characters and plants."""

# Stacking

WEIGHT_PENALTY = 1.0
"""A unit normal prior. At 0.5, one wrong label in a clean collection can bend the weights to excuse it."""

WEIGHT_SHAPE = 4.0
"""A gamma prior on the sum of the weights, which keeps the scorers from vagueness. Worth 10 of mAP."""

CHANCE_SEPARATION = 2
"""About the squared ratio of mean to deviation that margins have with no classes at all."""

MOST_MARGIN = 24
"""The widest median margin that is enforced. At 12, a rare class's misfiled member is sometimes missed."""

BIAS_SPREAD = 0.7
"""The prior deviation of a class's bias. The bias is worth 2 of F1, and 1 of mAP at 80% noise."""

BIAS_PSEUDO_COUNTS = 12.0
"""Members that each class keeps whatever its bias. Worth 4.6 of F1."""

# The transition matrix

PRIOR_WRONG = 0.5
"""With the next, a beta prior that keeps the rate of mistakes off 0 and 1."""

PRIOR_RIGHT = 1.5

PSEUDO_COUNTS = 30.0
"""Shrink a class's or a domain's rate toward that of all. Worth 4.5 of F1 against 1."""

STRENGTHS = (1.0, 10.0, 100.0)
"""The pseudo-counts that are tried on each row, by leave-one-out likelihood."""

POPULARITIES = (0.0, 0.5, 1.0)
"""The powers of a label's use that are tried as its draw on mistakes. Worth 0.8 of F1."""

CLARITY_POWER = 3
"""A vote counts by its rank in margin to this power. Worth 3.7 of F1 under pair noise on traffic signs."""

PATTERN_RANGE = (0.12, 0.25)
"""From no one-way pattern to a sure one. Both crowds stay under 0.09, and pair noise is above 0.24."""

# Instance-dependent noise. All were chosen on CIFAR-10N and CIFAR-100N, and on clean labels of other sets.

TILT = 0.6
"""The likeliest power on both crowds lies between 0.45 and 0.8."""

USUAL_RATE = 0.07
"""The scale of the rate's exponential prior. It halves the flags on 300 clean signs that are hardly seen."""

LEAST_EVIDENCE = 2.5
"""Nats at which the look-alike account is as likely as not."""

LEAST_MIXED_EVIDENCE = 10.0
"""The same for half the tilt. Random mistakes beside a weak encoder reach about 6."""

EVIDENCE_SLOPE = 1.5
"""Log odds for each further nat."""

RISE_RANGE = (0.2, 0.4)
"""By how much the log odds of disagreement must rise on less clear items. Worth 3 of the estimate."""

EXTRAPOLATION_POWER = 2.3
"""From the rate on clear items to that on all. At 2, the estimate on 32,000 crowd labels is 2 lower still."""

MOST_HIDDEN = 18
"""All mistakes, for each plain one that the labels prove. Uncapped, clean Omniglot is put at 6% wrong."""

LEAST_SLOPE = 0.6
"""Of the verdict's log odds. Logistic regression on the crowds' true errors finds 0.5 to 1.1."""

LEAST_BLAME = 0.02
"""The labels' least part in the disagreements, so that a spot check has something to recalibrate."""

LOOKALIKE_SPREAD = 0.3
"""How far the log odds may be off for people's mistakes. It gives ranges that hold the crowds' rates."""

RANDOM_SPREAD = 0.9
"""The same for random mistakes, beside which subtle ones may hide."""

SPREAD_GROWTH = 0.1
"""Added for each factor of e by which the disagreement exceeds the rate. At 0.2, spot checks are noisier."""

# Groups of classes that cannot be told apart. Chosen on furniture photos that were split into variants.

GROUP_COSINE = 0.5
"""The least mean cosine between the predictions for two clusters of labels."""

LARGEST_GROUP = 30
"""It bounds the pairs that are listed."""

FEWEST_IN_A_GROUP = 4
"""Votes for each label."""

LEAST_CLOSURE = 0.5
"""The share of a group's votes that must be predicted within it."""

CLEAR_CLOSURE = 0.75
"""The same where the evidence is weak. At 0.5, a crowd's confusions pass for such groups."""

MOST_LEAK = 0.2
"""By how much its labels may differ in the share that is predicted as one outside class."""

MOST_KAPPA = 0.4
"""For a pair, that is 30% of the items predicted as the other class."""

PAIR_DOUBT = 0.25
"""The mean chance of the runner-up at which the scorers are unsure."""

MODE_SEPARATION = 2.2
"""The ratio of mean to deviation from which margins have two modes. One normal mode gives 1.3."""

# Bursts and swaps

MOST_SHOTS = 10
"""Items that are joined for being merely very similar."""

SHOT_DISTANCE = 0.6
"""Of the usual distance to the eleventh neighbour."""

BURST_DISTANCE = 0.3
"""Of the usual distance within a label, or to the nearest other label if that is less."""

FEWEST_SWAPPED = 5
"""Items of a label in a domain."""

SWAP_COSINE = 0.5
"""A label's cosine to its own class in other domains must be under this share of that to another."""

SWAP_ERRORS = 3
"""Standard errors by which its items must favour that other class."""
