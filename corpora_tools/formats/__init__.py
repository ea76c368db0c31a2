"""Other people's file formats. `known.py` has the table of them."""
