"""BAPGs, its Euclidean case APGs, and APG. ``training.train`` picks the one for a model."""
