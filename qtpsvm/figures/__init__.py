"""The one description of a figure, which the screen and every export paint."""
