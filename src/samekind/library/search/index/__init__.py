"""The search indexes: inverted lists of k-means clusters, over rows that are quantised to 8 bits."""
