"""Copy a user's file without its metadata: places, dates, names, paths and thumbnails.

Each format has a list of what is kept, so that unknown kinds of metadata are dropped too. What a
reader gets from the copy is what it gets from the file.
"""
