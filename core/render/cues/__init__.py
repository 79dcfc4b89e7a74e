"""Cues: marks for what the shape of the mouth does not show, such as voicing and airflow.

Each cue has a module of its own name. To add one, write its painter here and name it in
`core.render.options.CUE_TITLES`. Then call the painter from `overlay.paint_cues` if it marks the
side view. If it has a card of its own, add it to `INSETS` and `inset_panel` in
`core.render.panels`.
"""
