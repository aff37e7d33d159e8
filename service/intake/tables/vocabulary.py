"""The headings that laboratories and papers use. Case, spacing and punctuation do not count."""

from service.soil.targets import TARGETS

# field: (names, symbols). A symbol may mean something else, so its values must bear it out.
NUMBERS = {
    "depth_m": (
        "depth, depth of sample, depth bgl, depth below ground level, mid depth, top depth, "
        "depth top, depth from, from depth, depth to top, sample top, top of sample",
        "top, from, samp top, spec dpth",
    ),
    "sand_pct": ("sand, sand content, sand fraction", "grag sand"),
    "silt_pct": ("silt, silt content, silt fraction, loam, loam content", "grag silt"),
    "clay_pct": (
        "clay, clay content, clay fraction, clay <2 µm, clay <0.002 mm",
        "cf, grag clay",
    ),
    "moisture_content_pct": (
        "moisture content, water content, moisture, moisture cont, water cont",
        "w, mc, wc, wn, w0, wo, wnat, nmc, nwc, lnmc mc",
    ),
    "wet_density_g_cm3": (
        "wet density, bulk density, total density, moist density, density, unit weight, unit wt, "
        "bulk unit weight, wet unit weight, total unit weight, moist unit weight, bulk unit wt",
        "γ, γb, γt, γn, γ bulk, γ wet, ρ, ρb, ρt, ρn, ρ bulk, ρ wet, bd, lden bden",
    ),
    "dry_density_g_cm3": (
        "dry density, dry unit weight, dry unit wt, dry bulk density",
        "γd, γ dry, ρd, ρ dry, dd, lden dden",
    ),
    "void_ratio": ("void ratio, voids ratio", "e, e0, eo"),
    "liquid_limit_pct": ("liquid limit", "ll, wl, wll, llpl ll"),
    "plastic_limit_pct": ("plastic limit", "pl, wp, wpl, llpl pl"),
    "plasticity_index_pct": ("plasticity index, plastic index", "pi, ip, llpl pi"),
    "liquidity_index": ("liquidity index, liquid index", "li, il"),
    **{target.field: target.headings for target in TARGETS.values()},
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
