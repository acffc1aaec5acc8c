"""Every method's settings are checked against their annotations."""

import math
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import pytest

from samekind import InputError
from samekind.methods.capabilities import capabilities_of
from samekind.methods.registry import METHODS, configure, make_method, method_class
from samekind.methods.settings import Count, Range, Settings, Share


@dataclass(frozen=True)
class Example(Settings):
    steps: Count = 3
    rate: Share | None = None
    weight: Annotated[float, Range(above=0, below=2, advice="try 1")] = 1.0
    mode: Literal["fast", "exact"] = "fast"

    NAME: ClassVar[str] = "example"


@dataclass(frozen=True)
class Longer(Example):
    steps: int = 30


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"steps": 0}, "The setting steps is 0. It must be at least 1."),
        ({"rate": 1.5}, "The setting rate is 1.5. It must be 0 to 1."),
        ({"rate": math.nan}, "The setting rate is nan. It must be 0 to 1."),
        ({"weight": 2}, "The setting weight is 2. It must be above 0 and below 2; try 1."),
        ({"mode": "slow"}, "The setting mode is 'slow'. It must be fast or exact."),
    ],
)
@pytest.mark.parametrize("settings_type", [Example, Longer])
def test_a_refusal_names_the_setting_and_its_range_in_a_subclass_too(settings_type, settings, message):
    with pytest.raises(InputError) as refusal:
        settings_type(**settings)
    assert str(refusal.value) == message


def test_inclusive_bounds_and_none_pass():
    assert [Example(steps=1, rate=rate).rate for rate in (0, 1, None)] == [0, 1, None]


# A method, a setting, the values at the edges of its range, and values just outside.
BOUNDS = [
    ("ce", "epochs", [1], [0]),
    ("ce", "batch_size", [2], [1]),
    ("ce", "weight_decay", [0], [-1e-9, math.inf]),
    ("ce", "feature_dropout", [0, 0.99], [-0.01, 1]),
    ("roda", "theta", [0.01, 1], [0, 1.01]),
    ("roda", "warm_up_epochs", [1, 19], [0, 20]),
    ("rono", "alpha", [-math.e, math.e], [-2.72, 2.72]),
    ("rono", "centre_learning_rate", [0], [-1e-9]),
    ("gce", "q", [0.01, 1], [0, 1.01]),
    ("co-teaching", "noise_rate", [0, 1, None], [-0.01, 1.01]),
    ("co-teaching", "ramp_epochs", [2], [1]),
    ("jocor", "agreement", [0, 0.99], [-0.01, 1]),
    ("dividemix", "warm_up_epochs", [1, 19], [0, 20]),
    ("dividemix", "temperature", [1e-9], [0]),
    ("dividemix", "mixup_alpha", [1e-9], [0, math.inf]),
    ("dividemix", "unlabelled_weight", [0], [-1, math.inf]),
    ("dividemix", "ramp_epochs", [1], [0]),
    ("nce", "k", [1, 1000], [0, 1001]),
    ("nce", "tau", [0, 1], [-0.01, 1.01]),
    ("nce", "correction_tau", [0, 1], [-0.01, 1.01]),
    ("longremix", "window", [1], [0]),
    ("disc", "momentum", [0, 1], [-0.01, 1.01]),
    ("disc", "hard_weight", [0, 1], [-0.01, 1.01]),
    ("disc", "mixup_alpha", [1e-9], [0]),
    ("robust-dividemix", "perturbation", [0], [-0.01]),
    ("robust-dividemix", "mixture_iterations", [1], [0]),
    ("cca", "ridge", [1e-9], [1e-10, math.inf]),
    ("cca", "dimensions", [1, 256, None], [0, 257]),
    ("gma", "alpha", [1e-9], [0]),
    ("dcca", "batch_size", [2], [1]),
    ("dcca", "dimensions", [1, 256, None], [0, 257]),
    ("dccae", "reconstruction_weight", [0], [-0.01]),
    ("dgcpn", "gamma", [0, 1], [-0.01, 1.01]),
    ("ucch", "bits", [1, 1024], [0, 1025]),
    ("ucch", "learning_rate", [1e-9], [0, math.nan]),
    ("ucch", "alpha", [0, 1], [-0.01, 1.01]),
    ("ucch", "shift", [0, 1], [-0.01, 1.01]),
    ("mrl", "beta", [0, 1], [-0.01, 1.01]),
    ("mrl", "tau", [1e-9], [0]),
    ("mrl", "ranking", ["blend", "features"], ["centred"]),
    ("clf", "centre_weight", [0], [-0.01]),
]


@pytest.mark.parametrize(("method", "setting", "allowed", "refused"), BOUNDS)
def test_a_method_takes_the_edges_of_a_range_and_nothing_beyond(method, setting, allowed, refused):
    for value in allowed:
        assert getattr(make_method(method, {setting: value}), setting) == value
    for value in refused:
        with pytest.raises(InputError, match=f"The setting {setting} is .*It must be"):
            make_method(method, {setting: value})


@pytest.mark.parametrize(
    ("setting", "allowed", "refused"),
    [
        ("image_size", [48, 1024], [47, 1025]),
        ("points", [32, 4096], [31, 4097]),
        ("faces", [32, 8192], [31, 8193]),
        ("device", ["auto", "cpu"], ["tpu"]),
        ("precision", ["fp16"], ["int8"]),
    ],
)
def test_tuning_takes_the_edges_of_a_range_and_nothing_beyond(setting, allowed, refused):
    for value in allowed:
        assert getattr(configure("ce", {setting: str(value)}, "all")[1], setting) == value
    for value in refused:
        with pytest.raises(InputError, match=f"The setting {setting} is .*It must be"):
            configure("ce", {setting: str(value)}, "all")


@pytest.mark.parametrize("method", METHODS)
def test_every_preset_and_every_value_that_the_bench_tries_is_in_range(method):
    capabilities = capabilities_of(method_class(method))
    setting, values = capabilities.tried or ("", ())
    for settings in [*capabilities.presets.values(), *({setting: value} for value in values)]:
        assert settings.items() <= vars(make_method(method, settings)).items()


@pytest.mark.parametrize(
    ("method", "settings", "reads"),
    [("consensus", {}, True), ("consensus", {"class_names": False}, False), ("roda", {}, False)],
)
def test_class_names_are_read_only_where_declared_and_not_switched_off(method, settings, reads):
    assert capabilities_of(make_method(method, settings)).reads_class_names == reads
