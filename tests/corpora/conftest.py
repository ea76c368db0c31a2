import logging

import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes as a file."""

    def save(content, name="data.tsv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def notices(caplog):
    caplog.set_level(logging.INFO, "corpora_tools")
    return caplog
