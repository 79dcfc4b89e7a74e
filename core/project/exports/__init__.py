"""A lesson as video, subtitles, slides, a page or a handout."""
