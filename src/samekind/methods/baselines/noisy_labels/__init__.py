"""The methods that RoDA is compared with. Each trains classifiers on all domains together."""
