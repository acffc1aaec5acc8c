"""cleanlab as a contender: confident learning over a logistic regression, on samekind's centred features."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints
from samekind.bench.extras import require
from samekind.errors import InputError
from samekind.methods.method import Learned
from samekind.methods.samples import Samples
from samekind.methods.settings import Positive, Settings
from samekind.methods.spaces import Centring, Space
from samekind.methods.spaces.parts import KindRows
from samekind.progress import SILENT, Progress

_FOLDS = 5  # cleanlab's default


@dataclass(frozen=True)
class LabelIssues:
    """cleanlab's own verdicts, which replace those that samekind would derive from beliefs."""

    p_wrong: Doubles
    flagged: Bools
    suggested: Ints
    """The out-of-fold prediction for a flagged item, and the given label for any other."""

    @classmethod
    def of(cls, frame: Any) -> "LabelIssues":
        """Read the data frame in which cleanlab reports."""
        flagged = frame["is_label_issue"].to_numpy()
        suggested = np.where(flagged, frame["predicted_label"], frame["given_label"])
        return cls(1 - frame["label_quality"].to_numpy(), flagged, suggested)


@dataclass(frozen=True, kw_only=True)
class LearnedWithIssues(Learned):
    issues: LabelIssues


@dataclass(frozen=True)
class Cleanlab(Settings):
    """cleanlab's `CleanLearning`, which retrains its classifier without the labels that it flags."""

    C: Positive = 3.0
    """The inverse strength of the logistic regression's L2 penalty."""

    def audit(self, samples: Samples, seed: int) -> LabelIssues:
        """Find the wrong labels, and retrain nothing."""
        centred = Centring.fit(samples).apply(samples.features, samples.domains)
        return LabelIssues.of(self._learner(seed).find_label_issues(centred, samples.labels))

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> LearnedWithIssues:
        centring, learner = Centring.fit(samples), self._learner(seed)
        centred = centring.apply(samples.features, samples.domains)
        try:
            learner.fit(centred, samples.labels)
        except ValueError as error:
            raise InputError(f"cleanlab cannot learn from these labels: {error}") from error
        beliefs = learner.predict_proba(centred).astype(np.float32)
        space = Space.fit(samples, beliefs, centring, _Classifier(learner), "blend")
        issues = LabelIssues.of(learner.get_label_issues())
        return LearnedWithIssues(space, beliefs, issues=issues)

    def _learner(self, seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression

        classification = require("cleanlab.classification")
        return classification.CleanLearning(LogisticRegression(C=self.C), cv_n_folds=_FOLDS, seed=seed)


@dataclass(frozen=True)
class _Classifier:
    """cleanlab does not search, so its classifier is put in samekind's ranking."""

    learner: Any

    def probabilities(self, rows: KindRows) -> Floats:
        return np.asarray(self.learner.predict_proba(rows.centred))
