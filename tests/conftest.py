from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """Finds a file of third-party data beside the checkout, or skips the test."""

    def find(name):
        if not (SHARED / name).exists():
            pytest.skip(f"../shared/{name} is absent: it is third-party data, kept out of the tree")
        return SHARED / name

    return find


@pytest.fixture(scope="session")
def run():
    """Runs the command line in this process. A traceback fails the test."""
    from morphgram.cli import main

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return invoke
