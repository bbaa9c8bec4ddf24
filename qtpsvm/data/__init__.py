"""Data: the catalogue, generated sets, label noise and the reader for users' files."""
