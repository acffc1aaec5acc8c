"""The hyperparameters of the default method, each with where its value comes from.

Unless its note says otherwise, a value was chosen on Office-31, CIFAR-10N and synthetic features. Where a
note says that a score falls, that is the largest loss in points in an ablation over nine small tasks, from
six real sets and a synthetic one, with two seeds. F1 and AP score the audit, and mAP scores the search.
The two crowds are the human labels of CIFAR-10N and CIFAR-100N.
"""

# Cross-fitted EM (em.py)

FOLDS = 5
"""The number of folds in a small collection, which is the customary one."""

HELD_OUT_RANGE = (1500, 6000)
"""The range of the number of labels held out over all runs. 500 cannot show the structure of crowd noise."""

HELD_OUT_CELLS = 2_000_000
"""Within that range, held-out labels times classes come to this. It bounds the M-step's time."""

STEPS = 3
"""The number of EM steps. With 2, F1 falls by 3, and a fourth gains nothing."""

TARGET_LOGIT_SCALE = 0.6
"""The targets' inverse temperature, which lets labels outweigh early scores. Without it, F1 falls by 10."""

INITIAL_WEIGHTS = (1, 1, 0, 0)
"""The stacking weights before the first M-step, in the order of `SCORERS`."""

MOST_UNLABELLED = 20_000
"""The most unlabelled objects in the fit. More would cost time, and could outweigh a few labels."""

LEAST_LOG_RATIO = 5.0
"""The nats by which the scorers must beat guessing. Chance does so at most once in e⁵ = 148 times."""

# The pilot fit (problem.py)

PILOT_LANDMARKS = 256
"""The pilot's number of landmarks, which bounds its time."""

PILOT_OBJECTS = 20_000
"""The pilot's number of labelled objects, which bounds its time."""

PILOT_OBJECTS_PER_CLASS = 30
"""With many classes, the pilot takes this many objects for each class instead."""

FEWEST_IN_A_DOMAIN = 200
"""A sample of objects has about this many of each domain at least."""

LEAST_GAIN = 0.04
"""The nats per error that class-conditional noise must gain. Without it, mAP falls by 0.8 at 80% noise."""

LEAST_GAIN_IF_UNIFORM = 0.25
"""The gain needed where the noise seems uniform. It was chosen on Omniglot, whose AP it raises by 3."""

# The scorers (scorers.py, kernel_ridge.py, subsets.py, block_weights.py)

RIDGE = 0.3
"""The L2 penalty λ of the kernel ridge regression. At 1, mAP falls by 1.6."""

COMPONENTS = 256
"""The number of principal components, unless four for each class is more."""

MOST_COMPONENTS = 384
"""The number of principal components is never more than this."""

WHITENING = 1 / 3
"""Each principal component is divided by its variance to this power. Without that, mAP falls by 3.9."""

SCORE_SCALE = 10.0
"""This factor brings cosines and regression scores to the scale of logits, so that weights are near 1."""

LEAST_QUOTA = 20
"""A kind tops up each label to at least this many items. It was chosen on furniture beside ModelNet10."""

QUERY_WEIGHT_SHIFT = (0.45, -0.8, 0, 0)
"""What each weight gains for queries, in units of the prototypes' weight. Without it, mAP falls by 0.8."""

QUERY_EQUALISING = 1 / 3
"""For queries, each class's kernel scores are divided by their sum of squares to this power."""

QUERY_PENALTY = 10.0
"""The L2 penalty on a kind's query weights for leaving the stacking weights. It was chosen on ModelNet10."""

FEWEST_TO_WEIGH = 50
"""The labelled items needed to weigh the blocks of features. With fewer, no difference is significant."""

BLOCK_POWER = 0.75
"""A block is scaled by its weight to this power. It was chosen on traffic signs, characters and plants."""

# Paired kinds (paired_kinds.py). These were chosen on ModelNet10, whose mAP they raise by about 0.4.

FEWEST_PAIRED = 1_000
"""The objects in several kinds that the regression needs, about four for each component."""

LEAST_PAIRED_SHARE = 0.8
"""The share of a kind's objects that must have another kind too, so that the regression sees all sorts."""

PAIRED_RIDGE = 1.0
"""The L2 penalty of the regression."""

# Stacking and the class bias (stacking.py, class_bias.py)

WEIGHT_PENALTY = 1.0
"""The weights' L2 penalty. At 0.5, they can overfit to the one wrong label of a clean collection."""

SIZE_PENALTY = 10.0
"""The penalty on the class sizes' weight. At 1, a small class of ModelNet10 can vanish at 80% noise."""

WEIGHT_SHAPE = 4.0
"""The exponent of a gamma prior that keeps the sum of the weights off 0. Without it, mAP falls by 10."""

CHANCE_SEPARATION = 2
"""About the squared ratio of mean to standard deviation that margins have where there are no classes."""

MOST_MARGIN = 24
"""The widest median margin that is enforced. At 12, a rare class's mislabelled member is sometimes missed."""

BIAS_SPREAD = 0.7
"""The prior standard deviation of a class's bias. With no bias, F1 falls by 2, and mAP by 1 at 80% noise."""

BIAS_PSEUDO_COUNTS = 12.0
"""The most pseudo-counts on a class's size while the bias is fitted. Without them, F1 falls by 4.6."""

# The transition matrix (transition.py)

PRIOR_WRONG = 0.5
"""The pseudo-count of wrong labels in a beta prior, which keeps the error rate off 0."""

PRIOR_RIGHT = 1.5
"""The pseudo-count of right labels in that prior, which keeps the error rate off 1."""

PSEUDO_COUNTS = 30.0
"""These shrink a class's or a domain's error rate toward the overall one. At 1, F1 falls by 4.5."""

CONCENTRATIONS = (1.0, 10.0, 100.0)
"""The candidates for the concentration of the Dirichlet prior on the rows of the matrix."""

FREQUENCY_POWERS = (0.0, 0.5, 1.0)
"""A label attracts errors by its frequency to one of these powers. Without that, F1 falls by 0.8."""

MARGIN_POWER = 3
"""A vote's weight is its margin's quantile to this power. That gains 3.7 of F1 on signs with pair noise."""

ASYMMETRY_RANGE = (0.12, 0.25)
"""Asymmetry rises from 0 to 1 over this range. Both crowds stay under 0.09, and pair noise is above 0.24."""

# The noise rate (noise_rate.py). These were chosen on CIFAR-10N, CIFAR-100N and clean labels of other sets.

INSTANCE_EXPONENT = 0.6
"""τ under strong dependence on the instance. Its likeliest value on both crowds is from 0.45 to 0.8."""

RATE_PRIOR_SCALE = 0.07
"""The scale of the rate's exponential prior. It halves the flags on 300 clean signs with a poor encoder."""

STRONG_THRESHOLD = 2.5
"""The nats over uniform noise at which strong dependence on the instance is as likely as not."""

WEAK_THRESHOLD = 10.0
"""The nats at which weak dependence is as likely as not. Uniform noise with a poor encoder gives about 6."""

EVIDENCE_SLOPE = 1.5
"""The log odds that each nat beyond those thresholds adds."""

RISE_RANGE = (0.2, 0.4)
"""Extrapolation sets in over this rise in the log odds of disagreement. It improves the estimate by 3."""

EXTRAPOLATION_POWER = 2.2
"""The power q in the extrapolation of the rate. It balances the errors on CIFAR-10N and CIFAR-100N."""

CAP_FACTOR = 18
"""The rate is at most this multiple of the uniform one. With no cap, clean Omniglot is put at 6% wrong."""

LEAST_SLOPE = 0.6
"""The least slope of p_wrong's log odds. Logistic regression on the crowds' true errors finds 0.5 to 1.1."""

LEAST_ERROR_SHARE = 0.02
"""At least this share of the disagreements counts as label errors, which a spot check can recalibrate."""

EXTRAPOLATED_SPREAD = 0.5
"""How far the log odds may be off where the rate is extrapolated. At 0.3, ranges missed the crowds' rates."""

BASE_SPREAD = 0.9
"""How far the log odds may be off otherwise, when instance-dependent errors may have gone unseen."""

SPREAD_GROWTH = 0.1
"""The spread grows by this times log(disagreement / rate). At 0.2, spot checks give noisier estimates."""

# Indistinguishable classes (indistinguishable.py). These were chosen on furniture photos split into variants.

GROUP_COSINE = 0.5
"""Two clusters of labels are merged while the mean cosine between their rows is at least this."""

LARGEST_GROUP = 30
"""The most classes in a group, which bounds the number of pairs that are listed."""

FEWEST_IN_A_GROUP = 4
"""Each label of a group needs this many votes that are predicted within the group."""

LEAST_CONTAINMENT = 0.5
"""The containment that every group needs."""

CLEAR_CONTAINMENT = 0.75
"""The containment needed where the other evidence is weak. At 0.5, a crowd's confusions pass for groups."""

MOST_OUTSIDE_DIFFERENCE = 0.2
"""A group's labels may differ by this much in the share that is predicted as any one outside class."""

MOST_KAPPA = 0.4
"""The largest κ within a group. For a pair, it means that 30% of the items are predicted as the other."""

UNSURE_RUNNER_UP = 0.25
"""The scorers count as unsure of a pair if the runner-up's mean probability is at least this."""

MODE_SEPARATION = 2.2
"""Margins have two modes from this ratio of mean to standard deviation. One normal mode gives 1.3."""

# Self-training (self_training.py). These were chosen on six sets of pictures, each also with unequal classes,
# with names that no item is of, and with few items.

ENOUGH_LABELS = 20
"""Named classes are learnt from the labels alone once each has this many labelled objects."""

FEWEST_JUDGED = 10
"""Beside named classes, fewer labelled objects than this are taken on trust."""

ZERO_SHOT_SCALE = 100.0
"""The factor from the cosine between a picture and a text to a logit, as CLIP was trained with."""

SELF_TRAINING_STEPS = 6
"""The number of steps of self-training."""

NAME_WEIGHTS = (0.5, 0.25)
"""The weight of the zero-shot logits without labels, and once the labels can take over from the names."""

LABELS_TO_TAKE_OVER = 3
"""The weight of the zero-shot logits falls until the median class has this many labelled objects."""

PROTOTYPE_WEIGHT = 1.0
"""The prototypes' weight. They correct the names most, but by themselves they even out the classes' sizes."""

NEIGHBOUR_WEIGHT = 0.3
"""The neighbours' weight. They keep a large class whole, but at 1 they let it absorb the others."""

NAME_BIAS_KEPT = 0.4
"""The share of a name's mean logit that stays. The mean is part bias, and part a sign of the class's size."""

SMALL_CLASS = 0.1
"""When the classes are balanced, one of this share of the mean size counts half."""

CORRECTION_PENALTY = 0.05
"""The L2 penalty of the logistic regression on the labels. 0.01 does about as well."""

CONFIDENCE_GAIN = 1.5
"""The odds of a right suggestion over those of the zero-shot confidence. Whole sets give 1 to 4."""

CALIBRATION_SHARE = 1 / 3
"""The share of the labelled objects that is held out to calibrate the confidence."""

SCALE_SPREAD = 0.3
"""The prior standard deviation of the logarithm of the logits' scale."""

# One object a class (one_shot.py). These were chosen on the grocery's training photos, and on one picture
# of each class of Office-31, CIFAR-100, ModelNet10 and traffic signs.

ONE_SHOT_OBJECTS = 1.5
"""A collection with at most this many objects for each class counts as having one."""

ONE_SHOT_SHARPNESS = 6.0
"""The factor on the cosine to a prototype. Where the score is linear in it, Office-31 loses 6 points."""

ONE_SHOT_PICTURE_WEIGHT = 0.55
"""The weight of the prototypes. With the names' weight, it sets how sure the classifier is."""

ONE_SHOT_NAME_WEIGHT = 22.0
"""The weight of the names. Exact products are best served by less, and broad classes by more."""

TRUSTED_NAME_WEIGHT = 2.0
"""Names with this stacking weight count in full. Words earn about 2 to 3, and codes under 0.2."""

FEWEST_ALTERED = 10
"""No altered copies are made of fewer pictures than this."""

MOST_ALTERED = 100
"""Altered copies are made of this many pictures at most, which bounds the time to encode them."""

# Bursts and swaps (bursts.py, swaps.py)

MOST_SHOTS = 10
"""The most items that are joined for being very similar without being near-identical."""

SHOT_DISTANCE = 0.6
"""Shots are nearer than this share of the median distance to the eleventh neighbour."""

BURST_DISTANCE = 0.3
"""Frames are nearer than this share of the median distance within a label, or to another label if less."""

MOST_DISAGREEING = 0.25
"""Nothing is joined if a larger share of near items disagree. Without that, mAP on parts falls by 13."""

AGREEING_PSEUDO_COUNTS = 10
"""Near items count as agreeing this many times more, so that a few copies under two labels decide nothing."""

FEWEST_SWAPPED = 5
"""A label needs this many items in a domain to be tested for a swap there."""

SWAP_COSINE = 0.5
"""A swapped label's cosine to its own class in other domains is under this share of that to another class."""

SWAP_T_STATISTIC = 3
"""The standard errors by which a swapped label's items must favour that other class."""
