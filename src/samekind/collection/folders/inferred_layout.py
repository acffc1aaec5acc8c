"""Tells domains from classes in a tree of folders, where nobody said which is which."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from samekind.collection.folders.filing import Filing
from samekind.collection.folders.neutral_levels import strip_neutral_levels
from samekind.collection.folders.scanning import FoundFile, Levels
from samekind.collection.names import loose_key, name_key
from samekind.phrases import counted, some_of

# Any branch of a catalogue may have one of these, so sharing it does not make two branches domains.
_CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "general", "unknown", "unsorted", "various"}


class InferredLayout:
    """The layout of one source, from the number and the kinds of the files in each of its folders."""

    def __init__(self, files: Sequence[FoundFile], classes_elsewhere: Collection[str] = ()) -> None:
        """`classes_elsewhere` holds the other sources' `top_classes`."""
        self._file_counts = Counter(file.levels for file in files)
        self._kinds: defaultdict[Levels, set[str]] = defaultdict(set)
        for file in files:
            self._kinds[file.levels].add(file.kind)
        self._stripped = strip_neutral_levels(self._kinds)
        self._counts: Counter[Levels] = Counter()
        for levels, count in self._file_counts.items():
            self._counts[self._stripped[levels].levels] += count

        self.wrappers: Levels = ()
        """Single folders around everything else. The last one names the domain, if there is just one."""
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

    def filing(self, levels: Levels, own_domain: str) -> Filing:
        """`own_domain` is the domain of a source that has no domain folders."""
        stripped, _, split = self._stripped[levels]
        inside = stripped[len(self.wrappers) :]
        if self.has_domain_folders:
            return Filing(inside[0] if inside else None, "/".join(inside[1:]) or None, split=split)
        return Filing(own_domain, "/".join(inside) or None, split=split)

    def description(self, own_domain: str) -> str:
        """What was understood, to follow "SOURCE is read as"."""
        filings = {levels: self.filing(levels, own_domain) for levels in self._file_counts}
        labels = {name_key(filing.label): filing.label for filing in filings.values() if filing.label}
        if not labels:
            return f'one domain, "{own_domain}", without labels: it has no class folders.'

        classes = f"{counted(len(labels), 'class')} ({some_of(labels.values(), limit=3)})"
        if self.has_domain_folders:
            domains = {
                loose_key(filing.domain): filing.domain for filing in filings.values() if filing.domain
            }
            named = f"{counted(len(domains), 'domain')} ({some_of(domains.values())})"
            sentences = [f"domain/class/file: {named} and {classes}."]
        else:
            sentences = [f'class/file: one domain, "{own_domain}", and {classes}.']
        if dropped := {name for stripped in self._stripped.values() for name in stripped.dropped}:
            sentences.append(f"Levels that are neither domain nor class: {some_of(sorted(dropped))}.")
        if loose := sum(self._file_counts[levels] for levels, filing in filings.items() if not filing.label):
            sentences.append(f"Outside the class folders, and so unlabelled: {counted(loose, 'file')}.")
        return " ".join([*sentences, *self._other_readings(filings)])

    def about_model_folders(self, folders: Collection[Levels]) -> str:
        """What became of the folders that wrap one model each, and the way out."""
        example = min(folders)
        shelf = example[:-1]
        fields = ["{label}"] * (len(self._stripped[shelf].levels) - len(self.wrappers))
        if fields and self.has_domain_folders:
            fields[0] = "{domain}"
        names = self._spelled_out(shelf, fields)
        layout = "/".join([*names, *["*"] * (len(shelf) - len(names)), "{label}"])
        return (
            f"a model's own folder is not a class ({counted(len(folders), 'folder')}, such as "
            f"{'/'.join(example)}). If these are classes, pass --layout '{layout}'."
        )

    def _other_readings(self, filings: Mapping[Levels, Filing]) -> Iterator[str]:
        """The way out, where the choice was a close one."""
        pairs = {(filing.domain, loose_key(filing.label)) for filing in filings.values() if filing.label}
        holders = Counter(label for _, label in pairs)
        nested = any("/" in label for label in holders)
        deepest = max(filings, key=lambda levels: len(self._stripped[levels].levels))

        def option(*fields: str) -> str:
            return f"--layout '{'/'.join(self._spelled_out(deepest, fields))}'"

        sizes: Counter[str] = Counter()
        kinds: defaultdict[str, set[str]] = defaultdict(set)
        for levels, filing in filings.items():
            if filing.label:
                sizes[loose_key(filing.label)] += self._file_counts[levels]
                kinds[loose_key(filing.label)] |= self._kinds[levels]
        pictured = [held == {"image"} for held in kinds.values() if len(held) == 1 or "image" not in held]

        if 2 * sum(sizes[label] == 1 and held != {"image"} for label, held in kinds.items()) > len(kinds) > 1:
            yield "Most classes hold a single model."
            if not nested and not self.has_domain_folders:
                yield f"If those folders are not classes, pass {option('{object}')}."
        elif len(pictured) == len(kinds) and len(set(pictured)) > 1 and not nested:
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
        elif len({domain for domain, _ in pairs}) > len(holders):
            yield f"If the top folders are the classes, pass {option('{label}', '{domain}')}."
        elif 2 * sum(count > 1 for count in holders.values()) < len(holders):
            yield "Most classes lie in one domain only."
            yield f"If the top folders are groups of classes, pass {option('{label}', '{label}')}."

    def _spelled_out(self, example: Levels, fields: Sequence[str]) -> list[str]:
        """A layout that puts `fields` on the levels of `example` that count, and steps over the others."""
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
    tops = {levels[0] for levels in folders if levels}
    return tops.pop() if len(tops) == 1 and any(len(levels) > 1 for levels in folders) else None


def _top_folders_share_classes(counts: Mapping[Levels, int]) -> bool:
    """Whether at least half of the top folders with subfolders have one that another has too."""
    subfolders: defaultdict[str, set[str]] = defaultdict(set)
    filed: Counter[str] = Counter()
    for levels, count in counts.items():
        if len(levels) > 1:
            subfolders[levels[0]].add(loose_key(levels[1]))
            filed[levels[0]] += count
    # A top folder with most of its files loose beside one subfolder (cat/old, dog/old) is itself a class.
    candidates = [
        names - _CATCH_ALLS
        for top, names in subfolders.items()
        if len(names) > 1 or filed[top] >= counts.get((top,), 0)
    ]
    holders = Counter(name for names in candidates for name in names)
    sharing = sum(any(holders[name] > 1 for name in names) for names in candidates)
    return sharing > 0 and 2 * sharing >= len(subfolders)
