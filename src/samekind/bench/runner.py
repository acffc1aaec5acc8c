"""One fit on spoilt labels, scored on the test items and kept on disk, so that it is never run twice."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from samekind.arrays import Floats
from samekind.bench.cells import Contender, Run
from samekind.bench.code import code_digest
from samekind.bench.fits import check_readable, fit_end_to_end, fit_on_features
from samekind.collection import Item
from samekind.encoders import Encoder, Survey
from samekind.encoders.workers import Workers
from samekind.evaluation import corrupt, score_retrieval
from samekind.library.outputs import write_table
from samekind.methods.capabilities import capabilities_of
from samekind.methods.method import Method
from samekind.methods.registry import all_settings, configure, method_class, starting_weights
from samekind.methods.tuning import Tuning
from samekind.progress import Progress
from samekind.training.launch import is_first_process, process_count

Figures = dict[str, float]


@dataclass(frozen=True)
class Runner:
    data: str
    items: Sequence[Item]
    output: Path
    encoder: str | None
    runtime: str | None
    finetune: str | None
    settings: Mapping[str, object]
    """For every method that has them."""
    paper: str
    """`roda` or `rono`: whose backbone and optimiser all methods get end to end."""
    progress: Progress

    def has_epochs(self, contender: Contender) -> bool:
        """A blend is fitted only after the last."""
        method = self.configured(contender)[0]
        return capabilities_of(method).trains_network and vars(method)["ranking"] == "features"

    def configured(self, contender: Contender) -> tuple[Method, Tuning | None]:
        """Neural methods rank by their features, as in the papers, unless told otherwise."""
        method_type = method_class(contender.method)
        shared: dict[str, object] = {}
        known = {field.name for field in fields(method_type)}
        if capabilities_of(method_type).trains_network:
            shared = {"ranking": "features"}
            if self.finetune and "preset" not in {**self.settings, **dict(contender.settings)}:
                from samekind.methods.neural import RODA_TRAINING, RONO_TRAINING

                shared |= {"roda": RODA_TRAINING, "rono": RONO_TRAINING}[self.paper]
            known |= {*(vars(Tuning("all")) if self.finetune else ()), "preset"}
        shared |= {key: value for key, value in self.settings.items() if key in known}
        return configure(contender.method, shared | dict(contender.settings), self.finetune)

    def figures(self, run: Run, seed: int) -> Figures:
        record, file = self.record(run, seed)
        if self._agreed(not file.exists()):
            started = time.perf_counter()
            figures = self._measure(run, seed, file.with_suffix(".epochs"))
            _save(file, record | {"seconds": round(time.perf_counter() - started, 1), "figures": figures})
            file.with_suffix(".epochs").unlink(missing_ok=True)
            return figures
        saved: Figures = json.loads(file.read_bytes())["figures"] if is_first_process() else {}
        return saved

    def _agreed(self, answer: bool) -> bool:
        """The first process's. One that trained alone would wait for the others for ever."""
        if process_count() <= 1:
            return answer
        from samekind.training.processes import Processes

        return Processes(str(self.settings.get("device", "auto")), "auto").from_first(answer)

    def record(self, run: Run, seed: int) -> tuple[dict[str, Any], Path]:
        """All that the figures depend on, and the file that is named after it."""
        method, tuning = self.configured(run.contender)
        record = {
            "data": self.data,
            "domains": run.domains,
            "labels": f"labels/{self._labels_name(run, seed)}",
            "seed": seed,
            "method": run.contender.method,
            "settings": all_settings(method, tuning),
            "finetune": self.finetune,
            "encoder": asdict(self._encoder.weights),
            "recipe": self._encoder.recipe,
            "samekind": version("samekind"),
            "code": code_digest(type(method)),
        }
        record |= {"trial": True} if run.is_trial else {}
        return record, self.output / "runs" / f"{_digest(record)}.json"

    @cached_property
    def _encoder(self) -> Encoder:
        weights = starting_weights(self.encoder, self.paper, self.finetune)
        return Encoder(weights, self.progress, "torch" if self.finetune else self.runtime)

    @cached_property
    def _survey(self) -> Survey:
        survey = Survey.of([item.path for item in self.items], {}, Workers(progress=self.progress))
        check_readable(survey)
        return survey

    @cached_property
    def _data_digest(self) -> str:
        described = (
            (self._survey.digests[i.path], i.label, i.domain, i.object, i.held_out) for i in self.items
        )
        return _digest(list(described))

    def _labels_name(self, run: Run, seed: int) -> str:
        noise = f"{run.noise}{run.rate:g}-seed{seed}" if run.rate else "true"
        return f"{self.data}-{self._data_digest[:8]}-{noise}.csv"

    def _spoilt(self, run: Run, seed: int) -> list[Item]:
        """The whole training set, so that all pairs of domains and all methods get the same labels."""
        train = [item for item in self.items if not item.held_out]
        labels, objects = [str(item.label) for item in train], [item.object for item in train]
        given = corrupt(labels, run.noise, run.rate, np.random.default_rng(seed), objects)
        file = self.output / "labels" / self._labels_name(run, seed)
        if is_first_process() and not file.exists():
            rows = [
                (i.path, label, i.domain, i.object, "train", i.label)
                for i, label in zip(train, given, strict=True)
            ]
            rows += [
                (i.path, str(i.label), i.domain, i.object, "test", i.label) for i in self.items if i.held_out
            ]
            write_table(
                file, [("path", "label", "domain", "object", "split", "truth"), *rows], [], overwrite=False
            )
        return [replace(item, label=label) for item, label in zip(train, given, strict=True)]

    def _measure(self, run: Run, seed: int, history_file: Path) -> Figures:
        truth = {item.path: item.label for item in self.items}
        train = [item for item in self._spoilt(run, seed) if item.domain in run.domains]
        test = [item for item in self.items if item.held_out and item.domain in run.domains]
        if run.is_trial:
            train, test = held_back(train, seed)
            if not test:
                return {}
        history = json.loads(history_file.read_bytes()) if history_file.exists() else {}

        def scores(vectors: Floats) -> Figures:
            pairs = score_retrieval(
                vectors, [str(i.label) for i in test], [str(i.domain) for i in test]
            ).pairs
            return {f"{pair.from_domain}>{pair.in_domain}": 100 * pair.map for pair in pairs}

        def after_epoch(epoch: int, vectors: Floats) -> None:
            history[str(epoch)] = scores(vectors)
            if self.finetune:  # training will resume from this epoch
                _save(history_file, history)

        method, tuning = self.configured(run.contender)
        if tuning is None:
            known = {
                (path, self._survey.stamps[path]): digest for path, digest in self._survey.digests.items()
            }
            watch = None if run.is_trial else after_epoch
            fitted = fit_on_features(method, self._encoder, known, train, test, seed, watch, self.progress)
        else:
            digests = [self._survey.digests[item.path] for item in train]
            where = self.output / "checkpoints" / code_digest(type(method))
            fitted = fit_end_to_end(
                method,
                self._encoder.weights,
                tuning,
                train,
                digests,
                test,
                seed,
                where,
                after_epoch,
                self.progress,
            )
        last = scores(fitted.vectors)
        figures = {f"last {pair}": score for pair, score in last.items()}
        figures |= {
            f"best {pair}": max([last[pair], *(epoch[pair] for epoch in history.values())]) for pair in last
        }
        figures |= {
            f"epoch {number} {pair}": epoch[pair] for number, epoch in history.items() for pair in epoch
        }
        if run.is_trial:
            return figures
        verdicts = list(zip(train, fitted.model.suggested_labels, strict=True))
        for domain in run.domains:
            right = {
                "accuracy": [
                    i.label == guess
                    for i, guess in zip(test, fitted.guesses, strict=True)
                    if i.domain == domain
                ],
                "relabelled": [
                    truth[i.path] == new for i, new in verdicts if i.domain == domain and new != i.label
                ],
            }
            figures |= {
                f"{name} {domain}": 100 * float(np.mean(hits)) for name, hits in right.items() if hits
            }
        return figures


def held_back(train: Sequence[Item], seed: int) -> tuple[list[Item], list[Item]]:
    """The items to fit on, and a fifth of each domain's to score on. An object is wholly on one side."""
    keys = [item.object or item.path for item in train]
    lots = dict(zip(keys, np.random.default_rng(seed).random(len(keys)), strict=True))
    held = set()
    for domain in {item.domain for item in train}:
        own = sorted(
            {key for key, item in zip(keys, train, strict=True) if item.domain == domain},
            key=lots.__getitem__,
        )
        held.update(own[: len(own) // 5])
    sides = [
        [item for item, key in zip(train, keys, strict=True) if (key in held) == side]
        for side in (False, True)
    ]
    return sides[0], sides[1]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _save(file: Path, value: object) -> None:
    if is_first_process():
        file.parent.mkdir(parents=True, exist_ok=True)
        (unfinished := file.with_suffix(".new")).write_text(json.dumps(value, indent=1), encoding="utf-8")
        unfinished.replace(file)
