"""What neural methods share: inputs and their augmented views, batches, networks and the optimiser."""
