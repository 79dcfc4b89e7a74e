"""The Parts tool, in which an artist corrects the layers that a picture was cut into."""
