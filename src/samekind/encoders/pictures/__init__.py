"""What is taken from a picture's pixels without a network, to find its defects and its copies.

`measurement` makes a picture's numbers and its thumbnail, `alignment` compares two thumbnails, `details`
compares the pictures themselves, and `inspector` serves these through a cache.
"""
