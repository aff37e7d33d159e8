"""The sheets that take the typed soil to the model's value, in the steps of `Equation`."""

from xlsxwriter.utility import xl_rowcol_to_cell

from service.export.formula.sheet import Formula, Sheet
from service.export.wording import with_unit
from service.model.equation import Equation, FuzzyComponent, LinearComponent, NetworkComponent
from service.soil.quantities import INPUTS

# What an input is when it is not typed. Each is known by its own name, and holds "" for a gap.
_DERIVED = {
    "wet_density_g_cm3": (
        'IF(ISNUMBER(dry_density_g_cm3),dry_density_g_cm3*(1+moisture_content_pct/100),"")'
    ),
    "dry_density_g_cm3": (
        "IF(ISNUMBER(tested_dry),tested_dry,"
        'IF(ISNUMBER(typed_void_ratio),particle_density/(1+typed_void_ratio),""))'
    ),
    "void_ratio": 'IF(ISNUMBER(tested_dry),particle_density/tested_dry-1,"")',
    "liquid_limit_pct": (
        "IF(AND(N(tested_index)>0,ISNUMBER(typed_plastic_limit_pct)),"
        'typed_plastic_limit_pct+tested_index,"")'
    ),
    "plastic_limit_pct": (
        "IF(AND(N(tested_index)>0,ISNUMBER(typed_liquid_limit_pct)),"
        'typed_liquid_limit_pct-tested_index,"")'
    ),
}
_FUNCTIONS = {"identity": "", "log": "LN", "asinh": "ASINH"}


def write_soil(sheet: Sheet, equation: Equation) -> None:
    """Mirrors `check_sample` and `input_matrix`."""
    sheet.heading("What follows from the typed inputs", "")
    sheet.add("Particle density (g/cm3)", [equation.particle_density], "particle_density")
    sheet.step(
        "Dry density from either density",
        "tested_dry",
        "IF(ISNUMBER(typed_dry_density_g_cm3),typed_dry_density_g_cm3,"
        "IF(ISNUMBER(typed_wet_density_g_cm3),"
        'typed_wet_density_g_cm3/(1+moisture_content_pct/100),""))',
    )
    sheet.step(
        "Plasticity index; the limits overrule a typed one",
        "tested_index",
        "IF(COUNT(typed_liquid_limit_pct,typed_plastic_limit_pct)=2,"
        "typed_liquid_limit_pct-typed_plastic_limit_pct,"
        'IF(ISNUMBER(typed_plasticity_index_pct),typed_plasticity_index_pct,""))',
    )
    sheet.step(
        "Non-plastic",
        "non_plastic",
        'OR(TRIM(typed_non_plastic)="yes",AND(ISNUMBER(tested_index),N(tested_index)=0))',
    )
    sheet.step("Soil type", "soil_type", 'SUBSTITUTE(LOWER(TRIM(typed_soil_type))," ","_")')

    otherwise = dict.fromkeys(INPUTS, '""') | _DERIVED
    formulas = {
        name: f"IF(ISNUMBER(typed_{name}),typed_{name},{otherwise[name]})" for name in INPUTS
    }
    formulas["plasticity_index_pct"] = "tested_index"
    formulas["liquidity_index"] = (
        "IF(COUNT(plastic_limit_pct,plasticity_index_pct)=2,"
        "(moisture_content_pct-plastic_limit_pct)/plasticity_index_pct,"
        f"{formulas['liquidity_index']})"
    )
    for name in ("plastic_limit_pct", "plasticity_index_pct", "liquidity_index"):
        formulas[name] = f'IF(non_plastic,"",{formulas[name]})'
    sheet.heading("The inputs as the model gets them", "")
    for name, quantity in INPUTS.items():
        sheet.step(with_unit(quantity), name, formulas[name])


def write_scaling(sheet: Sheet, equation: Equation) -> None:
    """Defines `features`, scaled and with gaps filled, and `distance` from the average soil."""
    features = equation.features
    size, columns = len(features), range(1, len(features) + 1)
    titles = [INPUTS[feature.input].label for feature in features]
    cell = xl_rowcol_to_cell

    sheet.heading("Scaling", *titles)
    value = sheet.add("Input", [Formula(feature.input) for feature in features])
    lowest, highest, shift, centre, scale = (
        sheet.add(name.capitalize(), [getattr(feature, name) for feature in features])
        for name in ("lowest", "highest", "shift", "centre", "scale")
    )
    given = sheet.add("Given", [Formula(f"COUNT({cell(value, j)})") for j in columns])
    mean = sheet.add("Mean after scaling", equation.gaps.mean)

    def deviation(j: int) -> Formula:
        held = f"MIN(MAX({cell(value, j)},{cell(lowest, j)}),{cell(highest, j)})"
        transformed = f"{_FUNCTIONS[features[j - 1].transform]}({held}+{cell(shift, j)})"
        scaled = f"({transformed}-{cell(centre, j)})/{cell(scale, j)}"
        return Formula(f"IF({cell(given, j)}=1,{scaled}-{cell(mean, j)},0)")

    sheet.add("Scaled, less the mean", map(deviation, columns), "deviations")

    sheet.heading("Covariance", *titles)
    covariance = [sheet.add(*each) for each in zip(titles, equation.gaps.covariance, strict=True)]
    # With a gap's row and column taken from the identity, one inverse serves every pattern.
    sheet.heading("Covariance of the given inputs", *titles)
    first = sheet.row
    for i, title, row in zip(columns, titles, covariance, strict=True):
        tests = (f"IF({cell(given, i)}*{cell(given, j)}=1,{cell(row, j)}" for j in columns)
        sheet.add(title, [Formula(f"{test},{int(i == j)})") for j, test in enumerate(tests, 1)])
    inverse = f"MINVERSE({sheet.area(first, 1, sheet.row - 1, size)})"

    sheet.heading("A gap gets its conditional mean", *titles)
    solved = (Formula(f"INDEX(MMULT(deviations,{inverse}),1,{j})", True) for j in columns)
    sheet.add("Deviations over covariance", solved, "solved")
    filled = (
        Formula(f"{cell(mean, j)}+SUMPRODUCT(solved,{sheet.area(row, 1, row, size)})")
        for j, row in zip(columns, covariance, strict=True)
    )
    sheet.add("Features, z", filled, "features")
    sheet.step("Mahalanobis distance", "distance", "SQRT(ABS(SUMPRODUCT(solved,deviations)))")


def write_model(sheet: Sheet, equation: Equation) -> None:
    """Defines `model_output`, and `model_value` in the target's own unit."""
    titles = [INPUTS[name].label for name in equation.inputs]
    outputs = []
    for number, part in enumerate(equation.components, 1):
        if isinstance(part, NetworkComponent):
            outputs.append(_network(sheet, part, f"Part {number}: network", titles))
        elif isinstance(part, FuzzyComponent):
            outputs.append(_fuzzy_system(sheet, part, f"Part {number}: fuzzy rules", titles))
        else:
            outputs.append(_plane(sheet, part, f"Part {number}: plane", titles))

    sheet.heading("The parts together", "Output", "Weight")
    first = sheet.row
    for number, (part, output) in enumerate(zip(equation.components, outputs, strict=True), 1):
        sheet.add(f"Part {number}", [Formula(output), part.weight])
    values, weights = (sheet.area(first, j, sheet.row - 1, j) for j in (1, 2))
    sheet.step("Output, y", "model_output", f"SUMPRODUCT({values},{weights})")
    sheet.add("Calibration: intercept", [equation.adjustment.intercept], "site_intercept")
    sheet.add("Calibration: slope", [equation.adjustment.slope], "site_slope")
    logarithm = "model_output" if equation.output == "log" else "LN(model_output)"
    sheet.step("Value", "model_value", f"EXP(site_intercept+site_slope*{logarithm})")


def _affine(sheet: Sheet, column: int, size: int) -> str:
    """Of the row being written: a constant at `column`, then a slope for each feature."""
    return f"{sheet.here(column)}+SUMPRODUCT({sheet.here(column + 1, size)},features)"


def _plane(sheet: Sheet, part: LinearComponent, title: str, titles: list[str]) -> str:
    sheet.heading(title, "Output", "Intercept", *titles)
    output = sheet.here(1)
    sheet.add("Plane", [Formula(_affine(sheet, 2, len(titles))), part.intercept, *part.slopes])
    return output


def _network(sheet: Sheet, part: NetworkComponent, title: str, titles: list[str]) -> str:
    sheet.heading(title, "Output", "Output weight", "Bias", *titles)
    first, size = sheet.row, len(titles)
    neurons = zip(part.output_weights, part.hidden_bias, part.hidden_weights, strict=True)
    for i, (weight, bias, weights) in enumerate(neurons, 1):
        output = Formula(f"TANH({_affine(sheet, 3, size)})")
        sheet.add(f"Neuron {i}", [output, weight, bias, *weights])
    output = Formula(_affine(sheet, 3, size))
    last = sheet.add("Linear path", [output, 1, part.output_bias, *part.linear_weights])
    return f"SUMPRODUCT({sheet.area(first, 1, last, 1)},{sheet.area(first, 2, last, 2)})"


def _fuzzy_system(sheet: Sheet, part: FuzzyComponent, title: str, titles: list[str]) -> str:
    size = len(titles)
    tables = (f"{what}: {each}" for what in ("Slope", "Centre", "Width") for each in titles)
    sheet.heading(title, "Proposal", "Strength", "Squared distance", "Intercept", *tables)
    first, last = sheet.row, sheet.row + part.units - 1
    nearest = xl_rowcol_to_cell(last + 1, 3)
    rules = zip(part.intercepts, part.slopes, part.centres, part.widths, strict=True)
    for i, (intercept, slopes, centres, widths) in enumerate(rules, 1):
        centre, width = sheet.here(5 + size, size), sheet.here(5 + 2 * size, size)
        formulas = (
            _affine(sheet, 4, size),
            # Relative to the nearest rule, since far from all of them each strength underflows.
            f"EXP(MAX(({nearest}-{sheet.here(3)})/2,-700))",
            f"SUMPRODUCT(((features-{centre})/{width})^2)",
        )
        sheet.add(f"Rule {i}", [*map(Formula, formulas), intercept, *slopes, *centres, *widths])
    proposals, strengths, distances = (sheet.area(first, j, last, j) for j in (1, 2, 3))
    sheet.add("Nearest rule", [None, None, Formula(f"MIN({distances})")])
    return f"SUMPRODUCT({proposals},{strengths})/SUM({strengths})"
