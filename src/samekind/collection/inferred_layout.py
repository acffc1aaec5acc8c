"""Tells domains from classes in a tree of folders, where nobody said which is which."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from samekind.collection.filing import Filing
from samekind.collection.names import name_key
from samekind.collection.neutral_levels import strip_neutral_levels
from samekind.collection.phrases import counted, some_of
from samekind.collection.scanning import Levels

# Any branch of a catalogue may have one of these, so sharing it does not make two branches domains.
_CATCH_ALLS = {"other", "others", "misc", "miscellaneous", "general", "unknown", "unsorted", "various"}


class InferredLayout:
    """The layout of one source, from the number of files in each of its folders."""

    def __init__(self, file_counts: Mapping[Levels, int], classes_elsewhere: Collection[str] = ()) -> None:
        """`classes_elsewhere` holds the other sources' `top_classes`."""
        self._file_counts = file_counts
        self._stripped = strip_neutral_levels(file_counts)
        self._counts: Counter[Levels] = Counter()
        for levels, count in file_counts.items():
            self._counts[self._stripped[levels].levels] += count

        self.wrappers: Levels = ()
        """Single folders around everything else. The last one names the domain, if there is just one."""
        while (top := _only_top_folder(self._counts)) and name_key(top) not in classes_elsewhere:
            self.wrappers += (top,)
            inside: Counter[Levels] = Counter()
            for levels, count in self._counts.items():
                inside[levels[1:]] += count
            self._counts = inside
        self.has_domain_folders = _top_folders_share_classes(self._counts)

    def top_classes(self) -> set[str]:
        """The `name_key` of each top folder that is a class or a group of classes."""
        if self.has_domain_folders or self.wrappers:
            return set()
        return {name_key(levels[0]) for levels in self._counts if levels}

    def filing(self, levels: Levels, own_domain: str) -> Filing:
        """`own_domain` is the domain of a source that has no domain folders."""
        stripped, held_out = self._stripped[levels]
        inside = stripped[len(self.wrappers) :]
        if self.has_domain_folders:
            return Filing(inside[0] if inside else None, "/".join(inside[1:]) or None, held_out=held_out)
        return Filing(own_domain, "/".join(inside) or None, held_out=held_out)

    def description(self, own_domain: str) -> str:
        """What was understood, to follow "SOURCE is read as", with the way out where it was a close call."""
        filings = {levels: self.filing(levels, own_domain) for levels in self._file_counts}
        labels = {name_key(filing.label): filing.label for filing in filings.values() if filing.label}
        if not labels:
            return f'one domain, "{own_domain}", without labels: it has no class folders.'

        classes = f"{counted(len(labels), 'class')} ({some_of(labels.values(), limit=3)})"
        nested = any("/" in label for label in labels)
        above = "".join(f"{name}/" for name in self.wrappers)
        if not self.has_domain_folders:
            text = f'class/file: one domain, "{own_domain}", and {classes}.'
            if nested:
                text += (
                    " Its top folders share few classes or none, so the whole relative folder is the class."
                    f" If they are domains, pass --layout '{above}{{domain}}/{{label}}';"
                    f" if they are the classes, --layout '{above}{{label}}'."
                )
        else:
            domains = {name_key(filing.domain): filing.domain for filing in filings.values() if filing.domain}
            text = f"domain/class/file: {counted(len(domains), 'domain')} ({some_of(domains.values())}) and {classes}."
            if nested:
                text += f" If the lower folders are not classes, pass --layout '{above}{{domain}}/{{label}}'."
            elif len(domains) > len(labels):
                text += f" If the top folders are the classes, pass --layout '{above}{{label}}/{{domain}}'."
            elif 2 * _shared_class_count(filings.values()) < len(labels):
                text += (
                    " Most classes lie in one domain only. If the top folders are groups of classes,"
                    f" pass --layout '{above}{{label}}/{{label}}'."
                )
        if loose := sum(self._file_counts[levels] for levels, filing in filings.items() if not filing.label):
            text += f" Outside the class folders, and so unlabelled: {counted(loose, 'file')}."
        return text


def _only_top_folder(folders: Collection[Levels]) -> str | None:
    tops = {levels[0] for levels in folders if levels}
    return tops.pop() if len(tops) == 1 and any(len(levels) > 1 for levels in folders) else None


def _top_folders_share_classes(counts: Mapping[Levels, int]) -> bool:
    """Whether at least half of the top folders with subfolders have one that another has too."""
    subfolders: defaultdict[str, set[str]] = defaultdict(set)
    filed: Counter[str] = Counter()
    for levels, count in counts.items():
        if len(levels) > 1:
            subfolders[levels[0]].add(name_key(levels[1]))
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


def _shared_class_count(filings: Collection[Filing]) -> int:
    pairs = {(filing.domain, name_key(filing.label)) for filing in filings if filing.label}
    return sum(domains > 1 for domains in Counter(label for _, label in pairs).values())
