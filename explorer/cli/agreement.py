"""The `agree` command: how well two people's labels agree."""

import json
from argparse import Namespace

from explorer.cli.arguments import read_options
from explorer.cli.terminal import say, warn, with_progress
from explorer.corpus.merging import Agreement, merge, without_disputed_labels
from explorer.project.loading import LoadRequest, load
from explorer.wording import number, percent


def agree(arguments: Namespace) -> None:
    if arguments.out:
        from explorer.outputs import check_target

        check_target(arguments.out, arguments.paths)
    corpora = []
    for path in arguments.paths:
        request = LoadRequest([path], options=read_options(arguments), to_train=False)
        loaded = with_progress(load(request))
        corpora.append(loaded.experiment.corpus)
        for note in loaded.notes:
            warn(note)
    merged = with_progress(merge(*corpora))
    for note in merged.notes:
        warn(note)
    if arguments.out:
        from explorer.export.texts import export

        with_progress(export(without_disputed_labels(merged.corpus), arguments.out))
    found = Agreement.of(merged.corpus)
    if arguments.json:
        print(json.dumps({"texts": found.texts, "agreement": found.share, "kappa": found.kappa}))
    elif found.share is None:
        say("No text has a label in both files, so there is no agreement to measure.")
    else:
        kappa = "undefined, with only one label" if found.kappa is None else number(found.kappa)
        say(f"Texts labelled in both files: {found.texts:,}")
        say(f"Agreement: {percent(found.share)}")
        say(f"Cohen's kappa: {kappa}")
        say(f"Disagreements: {found.texts - found.agreed:,}")
