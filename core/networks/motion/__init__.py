"""Motion transfer: sections 2.2 and 2.3 of the articulatory animation paper.

Pictures are (n, 3, 256, 256) BGR from 0 to 1. Coordinates and fields are as in
`core.networks.warp`.
"""
