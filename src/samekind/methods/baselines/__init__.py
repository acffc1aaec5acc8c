"""The baselines: the methods that RoDA, RONO and the default method are compared with."""
