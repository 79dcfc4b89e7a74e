"""What a learner must see that the shape of the mouth does not show."""
