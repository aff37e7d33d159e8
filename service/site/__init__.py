"""A model and one site's investigation → local predictions, and parameters by stratum."""
