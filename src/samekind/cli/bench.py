"""`samekind bench`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samekind.cli.options import EncoderName, Finetune, RuntimeName, key_values
from samekind.cli.terminal import TerminalProgress, say


def bench(
    experiment: Annotated[
        str, Argument(help="Such as roda-table1 or rono-figure1; a wrong name lists them all.")
    ],
    data: Annotated[
        str, Argument(help="office31, office-home, adaptiope, modelnet10, ... or a name of your own.")
    ],
    sources: Annotated[list[Path], Argument(help="The data's folder, or manifests of true labels.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="For reports and runs.")],
    methods: Annotated[
        list[str] | None, Option("--method", metavar="NAME[,KEY=VALUE]", help="Repeatable.")
    ] = None,
    rates: Annotated[list[float] | None, Option("--noise", metavar="RATE", help="Repeatable.")] = None,
    domains: Annotated[list[str] | None, Option("--domain", metavar="NAME", help="Repeatable.")] = None,
    seeds: Annotated[list[int] | None, Option("--seed", metavar="N", help="Repeatable; 1, 2 and 3.")] = None,
    encoder: EncoderName = None,
    runtime: RuntimeName = None,
    finetune: Finetune = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="For each neural method that has it.")
    ] = None,
    lists: Annotated[Path | None, Option(metavar="FOLDER", help="Split by its train and test lists.")] = None,
    split_seed: Annotated[int, Option(help="For data that has no split.")] = 0,
) -> None:
    """Measure one of the papers' tables or figures."""
    from samekind.bench import run_experiment

    report = run_experiment(
        experiment,
        data,
        sources,
        output,
        methods=methods or (),
        rates=rates or (),
        domains=domains or (),
        seeds=seeds or (1, 2, 3),
        encoder=encoder,
        runtime=runtime,
        finetune=finetune,
        settings=key_values(settings or [], "--set"),
        lists=lists,
        split_seed=split_seed,
        progress=TerminalProgress(),
    )
    for line in report.markdown().splitlines():
        say(line)
