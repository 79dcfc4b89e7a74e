"""Word lists: from a file to a grid of cells, to a table with a role for each column, to items.

Every guess about a whole list is made on the way to the `ListTable`, where a person can change it.
"""
