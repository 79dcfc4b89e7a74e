"""From a picture to a stack of layers, and from the layers to the outlines that a rig moves.

`proposal` cuts a flat picture into layers, `layered_files` fills in what a layered file lacks,
and `tracing` reads the outlines. The renderer uses nothing but the layers and their tracing.
"""
