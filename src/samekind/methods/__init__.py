"""The methods, which learn a space and beliefs about the labels from features and noisy labels."""
