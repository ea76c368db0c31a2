import os
import subprocess
import sys

import pytest

KERNELS = """
from constants import LETTERS, SCALE
from morphgram.arrays.kernels import compile_from_now_on, inner_kernel, kernel

@inner_kernel
def is_listed(letter):
    return letter in LETTERS

@kernel
def scaled(letter):
    return SCALE * is_listed(letter)
"""


@pytest.mark.parametrize(
    ("changed", "expected"), [("LETTERS, SCALE = (1, 2), 7", 7), ("LETTERS, SCALE = (3, 2), 5", 0)]
)
def test_a_changed_constant_of_another_module_is_compiled_anew(tmp_path, changed, expected):
    (tmp_path / "kernels.py").write_text(KERNELS)

    def result(constants):
        (tmp_path / "constants.py").write_text(constants)
        command = [
            sys.executable,
            "-B",
            "-c",
            "import kernels; kernels.compile_from_now_on(); print(kernels.scaled(1))",
        ]
        environment = os.environ | {"MORPHGRAM_CACHE": str(tmp_path / "cache")}
        return int(subprocess.check_output(command, cwd=tmp_path, env=environment))

    assert result("LETTERS, SCALE = (1, 2), 5") == 5
    assert list((tmp_path / "cache").rglob("scaled.*"))
    assert result(changed) == expected
