"""Infers which levels of a tree of folders are domains and which are classes, where no layout is stated."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from samekind.collection.folders.levels import Annotation, Levels
from samekind.collection.folders.neutral_levels import strip_neutral_levels
from samekind.collection.folders.scanning import FoundFile
from samekind.collection.names import loose_key, name_key
from samekind.phrases import counted, some_of

# Any branch of a catalogue may have one of these, so sharing it does not make two branches domains.
_CATCH_ALL_NAMES = {"other", "others", "misc", "miscellaneous", "general", "unknown", "unsorted", "various"}


class InferredLayout:
    """The layout of one source, inferred from the number and the kinds of the files in each folder.

    `classes_elsewhere` holds the other sources' `top_classes`. A single top folder of such a name is a class,
    and not a wrapper.
    """

    def __init__(self, files: Sequence[FoundFile], classes_elsewhere: Collection[str] = ()) -> None:
        self._file_counts = Counter(file.levels for file in files)
        self._kinds: defaultdict[Levels, set[str]] = defaultdict(set)
        for file in files:
            self._kinds[file.levels].add(file.kind)
        self._stripped = strip_neutral_levels(self._kinds)
        self._counts: Counter[Levels] = Counter()
        for levels, count in self._file_counts.items():
            self._counts[self._stripped[levels].levels] += count

        self.wrappers: Levels = ()
        """The single folders around everything else. The last names the domain, if there is only one."""
        while (top := _only_top_folder(self._counts)) and loose_key(top) not in classes_elsewhere:
            self.wrappers += (top,)
            inside: Counter[Levels] = Counter()
            for levels, count in self._counts.items():
                inside[levels[1:]] += count
            self._counts = inside
        self.has_domain_folders = _top_folders_share_classes(self._counts)

    def top_classes(self) -> set[str]:
        """The `loose_key` of each top folder that is a class or a group of classes."""
        if self.has_domain_folders or self.wrappers:
            return set()
        return {loose_key(levels[0]) for levels in self._counts if levels}

    def annotations(self, own_domain: str) -> dict[Levels, Annotation]:
        """The annotation of each folder that holds files. A source without domain folders is `own_domain`."""
        annotations = {}
        for levels, stripped in self._stripped.items():
            inside = list(stripped.levels[len(self.wrappers) :])
            domain: str | None = own_domain
            if self.has_domain_folders:
                domain = inside.pop(0) if inside else None
            annotations[levels] = Annotation(domain, "/".join(inside) or None, split=stripped.split)
        return annotations

    def description(self, own_domain: str) -> str:
        """A text that tells the user how the source was read, to follow "SOURCE is read as"."""
        annotations = self.annotations(own_domain)
        labels = {name_key(one.label): one.label for one in annotations.values() if one.label}
        if not labels:
            return f'one domain, "{own_domain}", without labels: it has no class folders.'

        classes = f"{counted(len(labels), 'class')} ({some_of(labels.values(), limit=3)})"
        if self.has_domain_folders:
            domains = {loose_key(one.domain): one.domain for one in annotations.values() if one.domain}
            named = f"{counted(len(domains), 'domain')} ({some_of(domains.values())})"
            sentences = [f"domain/class/file: {named} and {classes}."]
        else:
            sentences = [f'class/file: one domain, "{own_domain}", and {classes}.']
        if dropped := {name for stripped in self._stripped.values() for name in stripped.dropped}:
            sentences.append(f"Levels that are neither domain nor class: {some_of(sorted(dropped))}.")
        unlabelled = sum(self._file_counts[levels] for levels, one in annotations.items() if not one.label)
        if unlabelled:
            sentences.append(f"Outside the class folders, and so unlabelled: {counted(unlabelled, 'file')}.")
        return " ".join([*sentences, *self._alternative_layouts(annotations)])

    def note_on_model_folders(self, folders: Collection[Levels]) -> str:
        """A text that says that the models' own folders are not classes, and which layout makes them so."""
        example = min(folders)
        parent = example[:-1]
        fields = ["{label}"] * (len(self._stripped[parent].levels) - len(self.wrappers))
        if fields and self.has_domain_folders:
            fields[0] = "{domain}"
        names = self._layout_levels(parent, fields)
        layout = "/".join([*names, *["*"] * (len(parent) - len(names)), "{label}"])
        return (
            f"a model's own folder is not a class ({counted(len(folders), 'folder')}, such as "
            f"{'/'.join(example)}). If these are classes, pass --layout '{layout}'."
        )

    def _alternative_layouts(self, annotations: Mapping[Levels, Annotation]) -> Iterator[str]:
        """Yields sentences that offer another `--layout`, where the tree could well be read another way."""
        pairs = {(one.domain, loose_key(one.label)) for one in annotations.values() if one.label}
        domain_counts = Counter(label for _, label in pairs)
        nested = any("/" in label for label in domain_counts)
        deepest = max(annotations, key=lambda levels: len(self._stripped[levels].levels))

        def option(*fields: str) -> str:
            return f"--layout '{'/'.join(self._layout_levels(deepest, fields))}'"

        sizes: Counter[str] = Counter()
        kinds: defaultdict[str, set[str]] = defaultdict(set)
        for levels, annotation in annotations.items():
            if annotation.label:
                sizes[loose_key(annotation.label)] += self._file_counts[levels]
                kinds[loose_key(annotation.label)] |= self._kinds[levels]
        single_models = sum(sizes[label] == 1 and held != {"image"} for label, held in kinds.items())
        only_pictures = sum(held == {"image"} for held in kinds.values())
        only_shapes = sum("image" not in held for held in kinds.values())

        if len(kinds) > 1 and 2 * single_models > len(kinds):
            yield "Most classes hold a single model."
            if not nested and not self.has_domain_folders:
                yield f"If those folders are not classes, pass {option('{object}')}."
        elif only_pictures and only_shapes and only_pictures + only_shapes == len(kinds) and not nested:
            fields = ("{label}", "{domain}") if self.has_domain_folders else ("{domain}",)
            yield "No class holds both pictures and 3D files."
            yield f"If those folders are domains, pass {option(*fields)}."
            return

        if not self.has_domain_folders:
            if nested:
                yield "Its top folders share few classes or none, so the whole relative folder is the class."
                yield f"If they are domains, pass {option('{domain}', '{label}')};"
                yield f"if they are the classes, {option('{label}')}."
        elif nested:
            yield f"If the lower folders are not classes, pass {option('{domain}', '{label}')}."
        elif len({domain for domain, _ in pairs}) > len(domain_counts):
            yield f"If the top folders are the classes, pass {option('{label}', '{domain}')}."
        elif 2 * sum(count > 1 for count in domain_counts.values()) < len(domain_counts):
            yield "Most classes lie in one domain only."
            yield f"If the top folders are groups of classes, pass {option('{label}', '{label}')}."

    def _layout_levels(self, example: Levels, fields: Sequence[str]) -> list[str]:
        """The levels of a `--layout` with `fields` on the levels of `example`, and `*` on neutral ones."""
        remaining = [*self.wrappers, *fields]
        kept = list(self._stripped[example].levels)
        names = []
        for name in example:
            if not remaining:
                break
            if kept[:1] == [name]:
                kept.pop(0)
                names.append(remaining.pop(0))
            else:
                names.append("*")
        return names


def _only_top_folder(folders: Collection[Levels]) -> str | None:
    """The name of the top folder, if there is only one and it has subfolders."""
    tops = {levels[0] for levels in folders if levels}
    return tops.pop() if len(tops) == 1 and any(len(levels) > 1 for levels in folders) else None


def _top_folders_share_classes(counts: Mapping[Levels, int]) -> bool:
    """Whether at least half of the top folders that have subfolders share a subfolder's name with another."""
    subfolders: defaultdict[str, set[str]] = defaultdict(set)
    filed: Counter[str] = Counter()
    for levels, count in counts.items():
        if len(levels) > 1:
            subfolders[levels[0]].add(loose_key(levels[1]))
            filed[levels[0]] += count
    # A top folder with most of its files loose beside one subfolder (cat/old, dog/old) is itself a class.
    candidates = [
        names - _CATCH_ALL_NAMES
        for top, names in subfolders.items()
        if len(names) > 1 or filed[top] >= counts.get((top,), 0)
    ]
    occurrences = Counter(name for names in candidates for name in names)
    sharing = sum(any(occurrences[name] > 1 for name in names) for names in candidates)
    return sharing > 0 and 2 * sharing >= len(subfolders)
