"""An investigation: sites, locations, strata, samples and tests. No I/O."""
