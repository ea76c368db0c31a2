"""How long one new word takes, start-up included, beside `import nltk`."""

import os
import sys
import tempfile

from harness import Row, command_seconds, process_seconds, report

from morphgram.api.english import prebuild

WORDS = {"parse": "unblickable", "score": "unblickable", "judge": "unblickable", "wug": "spling"}


def rows():
    prebuild()  # as installing does; an edit to the source outdates those models
    nltk = process_seconds(sys.executable, "-c", "import nltk", repeat=7)
    for command, word in WORDS.items():
        with tempfile.TemporaryDirectory() as os.environ["MORPHGRAM_CACHE"]:
            for state, repeat in (("empty cache", 1), ("later runs", 7)):
                seconds = command_seconds(command, word, repeat=repeat)
                yield Row(
                    f"{command}, {state}", "command", "1 word", seconds, "`import nltk`", nltk
                )


if __name__ == "__main__":
    report(rows())
