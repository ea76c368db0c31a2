"""`morphgram evaluate`."""

from morphgram.cli import LazyGroup

command = LazyGroup(
    "evaluate",
    modules="morphgram.cli.evaluate_{}",
    names=["parses", "perplexity", "ratings", "wugs"],
    help="Test models against gold trees, held-out words or human ratings.",
)
