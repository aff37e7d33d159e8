"""Tables, AGS, formulas and reports."""
