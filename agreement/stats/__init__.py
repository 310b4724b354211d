"""Arrays in, numbers out: distances, coefficients, intervals and tests."""
