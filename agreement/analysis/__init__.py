"""Ratings in, frozen results out. The results are shaped as the JSON is."""
