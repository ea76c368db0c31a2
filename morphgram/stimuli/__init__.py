"""Novel words for an acceptability study, built as in Oseki & Marantz (2020), sections 2.2-2.3."""

from morphgram.stimuli.design import make_stimuli, stimulus_table
from morphgram.stimuli.export import write_stimuli

__all__ = ["make_stimuli", "stimulus_table", "write_stimuli"]
