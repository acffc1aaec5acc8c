"""Each run's record on disk, named after all that its figures depend on, so that no run is done twice."""

import json
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from samekind.bench.cells import Run
from samekind.bench.code_digest import code_digest
from samekind.bench.figures import Figures, measure_fit, save_json
from samekind.bench.library_figures import LIBRARY_TASKS, SECOND_ENCODER, measure_library
from samekind.bench.protocol import Setup, digest_of
from samekind.bench.report import cpu_name
from samekind.encoders import PRESETS
from samekind.methods.registry import all_settings
from samekind.training.launch import is_first_process, process_count


class Record:
    """One run with one seed. `inputs` is all that its figures depend on, and `file` is named after that."""

    def __init__(self, setup: Setup, run: Run, seed: int) -> None:
        self.setup, self.run, self.seed = setup, run, seed
        method, tuning = setup.configured(run.contender)
        measure = measure_library if run.task in LIBRARY_TASKS else measure_fit
        self.inputs: dict[str, Any] = {
            "data": setup.data,
            "domains": run.domains,
            "labels": f"labels/{setup.split_name(run, seed)}",
            "seed": seed,
            "task": run.task,
            "method": run.contender.method,
            "settings": all_settings(method, tuning),
            "finetune": setup.finetune,
            "encoder": asdict(setup.encoder.weights),
            "second_look": PRESETS[SECOND_ENCODER].revision if run.task == "second look" else None,
            "recipe": setup.encoder.recipe,
            "samekind": version("samekind"),
            "code": code_digest(type(method), measure.__module__),
        }
        self.file = setup.output / "runs" / f"{digest_of(self.inputs)}.json"

    def outcome(self) -> tuple[Figures, str]:
        """The run's figures and the CPU that gave them. They are measured only if the file lacks them."""
        if self._as_first_process_says(not self.file.exists()):
            started, epochs_file = time.perf_counter(), self.file.with_suffix(".epochs")
            figures = self._measure(epochs_file)
            seconds = round(time.perf_counter() - started, 1)
            save_json(self.file, self.inputs | {"cpu": cpu_name(), "seconds": seconds, "figures": figures})
            epochs_file.unlink(missing_ok=True)
            return figures, cpu_name()
        if not is_first_process():  # it reports nothing, and may not see the file
            return {}, ""
        saved = json.loads(self.file.read_bytes())
        return saved["figures"], saved["cpu"]

    def _measure(self, epochs_file: Path) -> Figures:
        split = self.setup.split(self.run, self.seed)
        labels_file = self.setup.output / self.inputs["labels"]
        if is_first_process() and not labels_file.exists():
            split.write(labels_file, with_truth=True)
        split = split.seen_by(self.run, self.seed)
        if self.run.task in LIBRARY_TASKS:
            return measure_library(self.setup, self.run, split, self.seed)
        return measure_fit(self.setup, self.run, split, self.seed, epochs_file)

    def _as_first_process_says(self, answer: bool) -> bool:
        """Make all processes agree, since one that trained alone would wait for the others for ever."""
        if process_count() <= 1:
            return answer
        from samekind.training.processes import Processes

        return Processes(str(self.setup.settings.get("device", "auto")), "auto").from_first(answer)
