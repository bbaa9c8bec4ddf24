"""A figure painted by Matplotlib.

``layout`` fits the figure to a preset, ``plots`` and ``blocks`` turn its parts into the placed
``items`` of a sheet, and ``canvas`` draws those. Lengths are in points, from the top left corner,
and ``em`` is the size of the type.
"""
