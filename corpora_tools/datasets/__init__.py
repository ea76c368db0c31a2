"""The public data sets: their catalogue, download and conversion."""
