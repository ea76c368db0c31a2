"""Adds a step to the build: making the English models. All else is in pyproject.toml."""

import os
import shutil
import subprocess
import sys
import tempfile

from setuptools import setup
from setuptools.command.build_py import build_py

PREBUILT = os.path.join("morphgram", "prebuilt")


class BuildWithModels(build_py):
    def run(self):
        super().run()
        # The registry finds the formalisms through the package's metadata.
        self.run_command("egg_info")
        paths = [os.getcwd(), self.get_finalized_command("egg_info").egg_base]
        paths += filter(None, [os.environ.get("PYTHONPATH")])
        with tempfile.TemporaryDirectory() as cache:
            environment = {"MORPHGRAM_CACHE": cache, "PYTHONPATH": os.pathsep.join(paths)}
            code = "from morphgram.api.english import prebuild; prebuild()"
            done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment)
        if done.returncode:
            self.warn("The English models could not be built, so their first use will build them.")
        elif not self.editable_mode:
            shutil.rmtree(target := os.path.join(self.build_lib, PREBUILT), ignore_errors=True)
            self.copy_tree(PREBUILT, target)


setup(cmdclass={"build_py": BuildWithModels})
