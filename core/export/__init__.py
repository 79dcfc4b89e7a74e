"""Write a lesson as video, subtitles, slides, a page or a handout. See `formats`."""
