"""What a method can do and what it needs, as it declares them. Importing this loads no torch."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from samekind.errors import InputError

MOST_VIEWS = 16


@dataclass(frozen=True)
class Capabilities:
    """What a method's class declares as `CAPABILITIES`. A class that declares none has the defaults."""

    backbone: str | None = None
    """The timm model that `--finetune` starts from, or None for a method that trains no network."""
    needs_classes: bool = True
    """Whether the method needs two classes. With fewer, the untrained method then takes its place."""
    domains_are_views: bool = False
    """Whether the method learns something for each domain, and so takes only a few domains."""
    needs_pairs: bool = False
    """Whether the method learns from objects that have items in several domains, and reads no labels."""
    reads_class_names: bool = False
    """Whether the method uses the text features of the class names. A setting `class_names` can deny it."""
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """Groups of settings by name, from the class's `PRESETS`. End to end, the first is the default."""
    tried: tuple[str, tuple[float, ...]] | None = None
    """The setting that the bench searches and its values, from the class's `TRIED`."""

    @property
    def trains_network(self) -> bool:
        return self.backbone is not None


def capabilities_of(method: object) -> Capabilities:
    """What a method, or its class, declares. An outside method need not inherit from anything.

    >>> from samekind.methods.baselines.untrained import Untrained
    >>> capabilities_of(Untrained).trains_network
    False
    """
    declared: Capabilities = getattr(method, "CAPABILITIES", Capabilities())
    return replace(
        declared,
        reads_class_names=declared.reads_class_names and getattr(method, "class_names", True),
        presets=getattr(method, "PRESETS", {}),
        tried=getattr(method, "TRIED", None),
    )


def check_views(method: object, domains: Sequence[Hashable], objects: Sequence[Hashable]) -> None:
    """Refuse items that lack the views or pairs that the method needs. A lone item's object is None."""
    capabilities = capabilities_of(method)
    name, views = type(method).__name__, set(domains)
    if capabilities.domains_are_views and len(views) > MOST_VIEWS:
        raise InputError(
            f"{name} learns something for each domain, and takes {MOST_VIEWS} at most. There are "
            f"{len(views):,}. Choose another --method."
        )
    if not capabilities.needs_pairs:
        return
    seen_in = defaultdict(set)
    for domain, thing in zip(domains, objects, strict=True):
        seen_in[thing].add(domain)
    seen_in.pop(None, None)
    paired = {domain for shared in seen_in.values() if len(shared) > 1 for domain in shared}
    if alone := views - paired:
        whose = "no item" if alone == views else f"no item of {min(alone, key=str)}"
        raise InputError(
            f"{name} learns from pairs, and {whose} shares an object with an item of another domain. Name "
            "the objects in a manifest's object column or with --pair-by-stem, or choose another --method."
        )
