"""Ratings and their scale: labels are cleaned and coded once, at the door."""
