"""The functions of the Python API, which the commands call too."""
