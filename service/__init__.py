"""Everything that knows about soil: samples, files, models, storage and the API."""
