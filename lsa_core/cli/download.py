"""Fetch the pretrained models that proofreading, key points and the neural method use."""

import argparse

from lsa_core.cli.progress_bar import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "They are kept in the folder that LSA_MODELS_DIR names, or else in your own."


def run(arguments: argparse.Namespace) -> None:
    from lsa_core.neural.catalog import models_folder
    from lsa_core.neural.download import download

    with progress_bar() as progress:
        fetched = download(progress)
    done = f"Downloaded {' and '.join(fetched)}." if fetched else "Nothing was missing or damaged."
    print(f"{done} The models are in {models_folder()}")
