"""From features and labels to a space, and to beliefs about the labels."""
