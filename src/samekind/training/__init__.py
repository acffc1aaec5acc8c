"""What neural methods share: inputs and their views, batches, networks and the optimiser."""
