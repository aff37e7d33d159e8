"""Every description written here is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.descriptions import mistakes
from service.soil.descriptions import logged_consistency, principal_soil
from service.soil.quantities import CONSISTENCY, INPUTS, SOIL_TYPES

SOILS = {
    "clay": [
        "Firm brown sandy CLAY with pockets of SAND",
        "Firm brown clay with weak SANDSTONE",
        "STIFF GREY SANDY CLAY WITH GRAVEL",
        "Stiff blue BOULDER CLAY",
        "BAGSHOT SAND: firm orange CLAY",
        "BAGSHOT SAND - FIRM ORANGE CLAY",
        "Fat clay w/ sand (CH)",
        "Sandy CLAY: medium plasticity, fine sand",
        "Clay, silty, little gravel",
        "Grey with brown mottling CLAY",
        "Open hole. Stiff red clay. Gravel is fine.",
        *("CH", "OH", "CL-ML", "CIS", "sasiCl", "A-7-6", "Brown, moist (CL)"),
        *("Ton, sandig", "Geschiebelehm", "Argile sableuse", "Arcilla con arena", "Sét pha"),
        *("粉质黏土", "淤泥质粘土夹粉砂", "Суглинок"),
    ],
    "silt": ["Soft clayey SILT", "ML", "OL", "clSi", "Schluff", "Cát pha", "砂质粉土"],
    "peat": ["Spongy fibrous PEAT. Gravel is fine.", "Pt", "Torf", "Than bùn"],
    "sand": [
        "Dense grey clayey SAND (LONDON CLAY FORMATION)",
        "OXFORD CLAY: dense grey sand",
        "Loose brown SAND and GRAVEL",
        "SAND: fine, clay lenses",
        "\uff33\uff41\uff4e\uff44",  # in full-width letters
        *("SP-SM", "clSa", "siFSa", "Feinsand, schluffig", "Sable argileux", "Cát mịn", "粉砂"),
    ],
    "gravel": ["Clay bound sandstone gravel", "COBBLES", "saGr", "GW", "Kies", "卵石"],
    "rock": [
        "Weak grey MUDSTONE with clay infill",
        "Weak, red with grey bands, SANDSTONE recovered as sand",
        "Weak grey BASALT: recovered as sandy GRAVEL",
        *("Chalk", "rock", "Tonstein", "强风化砂岩"),
    ],
    "made_ground": ["MADE GROUND: soft sandy CLAY", "made_ground", "Silty clay (FILL)", "Asphalt"],
    None: [
        "Interbedded SAND and CLAY",
        "Firm brown TILL with SANDSTONE cobbles",
        "TOPSOIL: soft brown clay",
        *("No recovery", "Sample", "Clear", ""),
    ],
}


@pytest.mark.parametrize(("soil", "text"), [(s, text) for s in SOILS for text in SOILS[s]])
def test_principal_soil(soil, text):
    assert principal_soil(text) == soil


@pytest.mark.parametrize(
    ("text", "consistency"),
    [
        ("Soft to firm grey CLAY", "soft_to_firm"),
        ("Stiff to firm grey CLAY", "firm_to_stiff"),
        ("Firm brown becoming stiff grey CLAY", "firm_to_stiff"),
        ("Soft locally firm to stiff CLAY", "soft"),
        ("Stiff (locally soft) CLAY", "stiff"),
        ("Stiff, soft in places, CLAY", "stiff"),
        ("Stiff CLAY with soft pockets", "stiff"),
        ("Grey CLAY with pockets of soft silt", None),
        ("Grey CLAY. Bands of hard mudstone.", None),
        ("V. stiff fissured CLAY", "very_stiff"),
        ("(Firm) grey CLAY", "firm"),
        ("(Stiff crumbly) grey CLAY", "stiff"),
        ("Firm grey CLAY (soft mudstone)", "firm"),
        ("MADE GROUND: Very soft black sandy clay", "very_soft"),
        ("BAGSHOT SAND: stiff CLAY", "stiff"),
        ("Medium stiff gray lean clay", "firm"),
        ("Soft to medium gray clay", "soft_to_firm"),
        ("Lean CLAY (CL), brown, medium stiff to stiff, moist", "firm_to_stiff"),
        ("Fat CLAY with sand; gray; very stiff", "very_stiff"),
        ("Hard grey gravelly CLAY", "hard"),
        ("Firm brown TILL", "firm"),
        ("very_stiff", "very_stiff"),
        ("Hard grey LIMESTONE", None),
        ("Hard obstruction", None),
        ("Weak MUDSTONE recovered as stiff clay", None),
        ("Dense SAND with bands of stiff clay", None),
        ("Firm fibrous PEAT", None),
        ("Very soft amorphous PEAT", "very_soft"),
        ("High strength grey CLAY", None),
        ("Firm very high strength grey CLAY", "firm"),
    ],
)
def test_logged_consistency(text, consistency):
    assert logged_consistency(text) == consistency


_WORDS = "very soft firm stiff hard to locally with w/ and CLAY sand ROCK : . , ; ( ) - 砂 clSa"


@given(st.lists(st.sampled_from(_WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_gives_values_that_a_sample_takes(text):
    assert principal_soil(text) in (*SOIL_TYPES, None)
    term = logged_consistency(text)
    assert term is None or INPUTS[CONSISTENCY].level_of(term) is not None


def test_real_descriptions_are_read_as_they_were_labelled(real_data):
    wrong = mistakes(real_data)
    assert len(wrong["soil_type"]) <= 2 and len(wrong["consistency"]) <= 3
