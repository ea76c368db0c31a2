"""The public data sets: where they are, who made them, and their checksums."""

import os
from typing import NamedTuple


class Remote(NamedTuple):
    path: str  # OWNER/REPOSITORY/COMMIT/PATH, as in the address of a raw file on GitHub
    sha256: str


class Dataset(NamedTuple):
    description: str
    credit: str
    licence: str
    parts: dict[str, Remote]


_MINGEN = "colincwilson/mingen/2c97f989cb1429839a62b4d2734a29afefb46c78/"
_SIGMORPHON = "sigmorphon/2021Task0/a8b31713b838bdb32a9bd84a866ee7d330a0badb/"
_LEFFI = "matteo-pellegrini/LeFFI/3051b845afab6972ce963224221cab35d3cf0a7d/"
_MORPHYNET = "kbatsuren/MorphyNet/378144f64df58c78db5245af19d16a511ccecf3a/"
_TREESEG = "ryancotterell/treeseg/d268dd26b72b2c38ceee2e3af1322ad60b6be82b/"

DATASETS = {
    "ah2003": Dataset(
        "English past tenses, with mean ratings of 58 novel verbs",
        "Albright and Hayes (2003), in the transcription of Wilson and Li",
        "none stated",
        {
            "pairs": Remote(
                _MINGEN + "albrighthayes2003/CELEXFull_ipa.tsv",
                "3d0300b757578800fa056f2b7757e615b437b29df555d82948050b1137ebef75",
            ),
            "ratings": Remote(
                _MINGEN + "albrighthayes2003/Wug_ipa.tsv",
                "d6585d97c02e854a02d3049a44b54e1692e6a38702d22609ba23ffa8fcb2becf",
            ),
        },
    ),
    "sigmorphon-eng": Dataset(
        "English past tenses, with ratings of 79 novel verbs",
        "SIGMORPHON 2021 Shared Task 0, part 2; prepared by Wilson and Li (2021)",
        "none stated",
        {
            "pairs": Remote(
                _MINGEN + "sigmorphon2021_vault/data/eng_dat_train.tsv",
                "d45dc74ac16b904f4ed21499cb22a1c86c104eec5704f908a0c671b5e003a878",
            ),
            "ratings": Remote(
                _MINGEN + "sigmorphon2021_vault/data/eng_wug_dev_predict.tsv",
                "c2fcd50f9efe8159bf23979c4192cb32dd78ea46a401a7f18c52dd1429b44d35",
            ),
            "features": Remote(
                _MINGEN + "sigmorphon2021_vault/data/eng.ftr",
                "b5f4796b7e385dc4acda782ed4e70005249eae2fbcae4a56ab8a6f3ba9ad4949",
            ),
            "trials": Remote(
                _SIGMORPHON + "part2/eng.judgements.individual.dev",
                "b5cd3a3a1d28b2c35395d93e248192636c3eaec67b543e7d03c860a8b046b44a",
            ),
        },
    ),
    "sigmorphon-deu": Dataset(
        "German past participles, with ratings of 75 novel verbs",
        "SIGMORPHON 2021 Shared Task 0, part 2; prepared by Wilson and Li (2021)",
        "none stated",
        {
            "pairs": Remote(
                _MINGEN + "sigmorphon2021_vault/data/deu_dat_train.tsv",
                "8f5c771c3d29b9629542f8ac4eae32663f47a47b6fd4f0043f16900223b0a876",
            ),
            "ratings": Remote(
                _MINGEN + "sigmorphon2021_vault/data/deu_wug_dev_predict.tsv",
                "2b17c4aecbfd0d17bb7d67ff9ac4d3112d364f75f207520ef83d67c2d3aa91e7",
            ),
            "features": Remote(
                _MINGEN + "sigmorphon2021_vault/data/deu.ftr",
                "304f9e7fec40f10b1579adbd92a3d2129db637b84d2510d3a39308a5109f7ece",
            ),
            "trials": Remote(
                _SIGMORPHON + "part2/deu.judgements.individual.dev",
                "a23d5200c843a55373bc9befd7b361392f6f8f41c544652c72f03e4cd14878b3",
            ),
        },
    ),
    "leffi": Dataset(
        "Italian verbs, first singular present and infinitive",
        "Pellegrini and Cignarella (2020), LeFFI 1.1",
        "CC BY-SA 4.0",
        {
            "pairs": Remote(
                _LEFFI + "LeFFI.csv",
                "6fe6df1470294700e3a5e0bbb9cbf3696499cab640e5b95f1a76e16718baa93b",
            ),
        },
    ),
    "morphynet-deu": Dataset(
        "German derivations, chained into trees",
        "Batsuren, Bella and Giunchiglia (2021), MorphyNet, from Wiktionary",
        "CC BY-SA 3.0",
        {
            "treebank": Remote(
                _MORPHYNET + "deu/deu.derivational.v1.tsv",
                "21a5fb2432e14fd995cc3ce1b44fef0f975c25c2e8368232df006395cf97033c",
            ),
        },
    ),
    "treeseg": Dataset(
        "Gold English word trees without categories, split 0",
        "Cotterell, Kumar and Schütze (2016)",
        "none stated",
        {
            "treebank": Remote(
                _TREESEG + "data/splits/train0",
                "a5ba3d481eeecb61970d5f2c22277d387c8f45d4a09fae6b98fa53e074d5c503",
            ),
            "dev": Remote(
                _TREESEG + "data/splits/dev0",
                "6b102826d8233defd20890baf41faadeae62930355511ef4b4a786fada4b2e35",
            ),
        },
    ),
}


def is_dataset(name: str) -> bool:
    """Whether `name` or `name:part` means a data set. A file of that name comes first."""
    return name.partition(":")[0] in DATASETS and not os.path.isfile(name)
