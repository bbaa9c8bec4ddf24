"""From a view to a file. ``formats`` is the way in, and loads Matplotlib only to paint."""
