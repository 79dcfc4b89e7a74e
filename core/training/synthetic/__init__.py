"""The one painter of synthetic heads, from which the models of the side view learn.

`heads` gives a shape and `looks` a kind of drawing. `layout` maps them to regions, and `painter`
shades and outlines those.
"""
