"""The headings that laboratories and papers use. Case, spacing and punctuation do not count."""

from service.soil.fields import QUANTITIES

# field: (names, symbols). A symbol may mean something else, so its values must bear it out.
NUMBERS = {
    name: (quantity.headings, quantity.abbreviations)
    for name, quantity in QUANTITIES.items()
    if quantity.headings
}

# Where several columns fit, the name that comes first here is taken.
TEXTS = {
    "id": "id, sample id, specimen id, sample, sample no, sample number, sample ref, "
    "sample reference, sample name, specimen, specimen no, samp id, samp ref, lab no, no",
    "site": "site, site name, site id, project, project name, project id, project no",
    "borehole": "borehole, borehole id, borehole no, borehole number, borehole name, bh, bh no, "
    "bh id, hole, hole id, hole no, exploratory hole, boring, boring no, boring id, loca id, "
    "location id, location",
    "non_plastic": "non plastic, np",
    "soil_type": "soil type, soil, soil description, description, sample description, uscs, "
    "soil class, soil classification",
    "strength_test": "strength test, test type, type of test, test method, test",
}

QUALIFIERS = "natural, nat, initial, in situ, measured, sample, specimen, peak"
STRENGTH_TESTS = {
    "triaxial": "uu triaxial, triaxial, uu",
    "vane": "hand vane, lab vane, laboratory vane, field vane, shear vane, vane shear, vane",
}

# Quantities that are easily taken for a target, and are not it.
LOOKALIKES = {
    r"^cc$|compressionindex": "The compression index Cc is not the compression coefficient a_v.",
    r"^mv|volumecompress": "m_v is not the compression coefficient: a_v = m_v (1 + e).",
    r"^(qu|ucs)(k|m|p|t|$)|unconfined": "Unconfined strength is twice the undrained strength.",
    r"predicted": "A predicted value is never read as a measured one.",
}
