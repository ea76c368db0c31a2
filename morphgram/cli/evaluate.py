"""`morphgram evaluate`."""

from morphgram.cli import LazyGroup

command = LazyGroup(
    "evaluate",
    modules="morphgram.cli.evaluate_{}",
    names=["parses", "ratings", "wugs"],
    help="Test models against gold trees or human ratings.",
)
