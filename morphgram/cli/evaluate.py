"""`morphgram evaluate`."""

from morphgram.cli import LazyGroup

command = LazyGroup(
    "evaluate",
    modules="morphgram.cli.evaluate_{}",
    names=["forms", "parses", "perplexity", "ratings", "wugs"],
    help="Test models against gold forms or trees, held-out words or human ratings.",
)
