"""Wake-ups for the workers. A message carries nothing, so losing or doubling one harms nothing."""
