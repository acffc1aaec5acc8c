"""The methods that the others are compared with."""
