"""Population optimizers behind one ask/tell contract."""
