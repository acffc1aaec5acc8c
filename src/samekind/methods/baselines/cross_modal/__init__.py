"""The methods that RONO is compared with. Their views, or modalities, are the domains."""
