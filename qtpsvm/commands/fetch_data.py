"""Download the paper's data sets that do not ship with QTPSVM."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="the sets to download (default: all that are missing)",
    )


def run(args: argparse.Namespace) -> int:
    from qtpsvm.data import catalogue, fetch
    from qtpsvm.errors import InputError

    failures = []
    for key in dict.fromkeys(name.lower() for name in args.names or fetch.downloadable()):
        try:
            data = catalogue.load(key)
        except InputError:  # absent or damaged
            try:
                print(f"{key}: saved as {fetch.fetch(key)}")
            except InputError as error:
                failures.append(str(error))
        else:
            print(f"{key}: already there, with {len(data.X)} rows, in {catalogue.locate(key)}")
    if failures:
        raise InputError("\n".join(failures))
    return 0
