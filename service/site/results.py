"""What a site's analysis gives. A revision stores it, so that an issued report never changes."""

from typing import Literal

from pydantic import BaseModel, Field, computed_field

_TOO_WIDE_BEYOND = 20


class Layer(BaseModel):
    top_m: float
    base_m: float
    stratum: str
    description: str | None = None
    soil_type: str | None = None
    consistency: str | None = None


class BoreholeSpt(BaseModel):
    key: str
    depth_m: float
    n: float
    refusal: bool
    stratum: str | None
    excluded: str | None = Field(None, description="The engineer's reason.")


class Borehole(BaseModel):
    name: str
    easting_m: float | None
    northing_m: float | None
    ground_level_m: float | None
    depth_m: float = Field(description="Of its deepest layer, sample or test.")
    logged: bool = Field(description="If not, its layers are inferred from its samples.")
    layers: list[Layer]
    spts: list[BoreholeSpt]
    water_strikes_m: list[float]


class SiteSample(BaseModel):
    """A sample's index tests, for plots."""

    key: str
    id: str | None
    borehole: str | None
    depth_m: float | None
    stratum: str | None
    moisture_content_pct: float | None
    liquid_limit_pct: float | None
    plastic_limit_pct: float | None


class SiteStratum(BaseModel):
    name: str
    source: str = Field(description="What gave it its name, in words.")
    description: str | None = Field(description="Its most usual logged description.")
    soil_type: str | None
    boreholes: int
    samples: int
    top_m: float | None
    base_m: float | None
    logged_m: float = Field(description="Its thickness, summed over the boreholes.")


class Mean(BaseModel):
    value: float
    lower: float
    upper: float
    coverage: float = 0.9


class Bounds(BaseModel):
    """95% bounds on the cautious side: of the stratum's mean, and of a single result."""

    mean: float
    local: float


class LinePoint(BaseModel):
    depth_m: float
    value: float
    characteristic: float | None = Field(description="Of the mean. Null without a test.")
    local: float | None
    tests_alone: float | None = Field(
        None, description="The textbook bound of a regression line, at depths that were tested."
    )


class LevelPoint(BaseModel):
    level_m: float
    value: float
    characteristic: float | None
    local: float | None


class Measured(BaseModel):
    """The results of one kind of test."""

    kind: str
    label: str
    tests: int
    lowest: float
    median: float
    highest: float


class StratumParameters(BaseModel):
    name: str
    status: Literal["characteristic", "preliminary", "not_applicable"]
    tests: int = Field(description="Its own, but for indicative tests and those excluded.")
    indicative_tests: int = Field(0, description="By hand vane and penetrometer.")
    boreholes: int = Field(description="In which it was found.")
    measured: list[Measured]
    mean: Mean | None = Field(None, description="Geometric for strength, otherwise arithmetic.")
    characteristic: Bounds | None = Field(None, description="Null without a test of its own.")
    tests_alone: Bounds | None = Field(None, description="The textbook's. They need two tests.")
    tests_alone_kind: str | None = Field(None, description="The one kind of test that they use.")
    line: list[LinePoint] = Field([], description="From its top to its base.")
    level_line: list[LevelPoint] = Field([], description="Empty where ground levels are unknown.")
    notes: list[str] = []

    @computed_field(  # type: ignore[prop-decorator]
        description=f"The members of `tests_alone` that lie a factor of {_TOO_WIDE_BEYOND} or more "
        "from the mean, as they often do from two tests. They say nothing: do not show them."
    )
    @property
    def tests_alone_too_wide(self) -> list[str]:
        if not (self.tests_alone and self.mean):
            return []
        lowest, highest = self.mean.value / _TOO_WIDE_BEYOND, self.mean.value * _TOO_WIDE_BEYOND
        return [name for name, bound in self.tests_alone if not lowest < bound < highest]


class EvidencePoint(BaseModel):
    key: str = Field(description="Stable over revisions. An `exclude` edit names it.")
    kind: str = Field(description="A kind of test; `spt`, as 4.5 N; or `predicted`.")
    sample: str | None
    borehole: str | None
    stratum: str
    depth_m: float | None
    level_m: float | None
    value: float
    lower_bound: bool = Field(False, description="An SPT that stopped short.")
    wild: bool = Field(False, description="Far from all else, and so given little weight.")
    excluded: str | None = Field(None, description="The engineer's reason.")


class CheckScore(BaseModel):
    rmse_ln: float
    coverage: float | None = Field(description="Of the 90% interval.")


class SiteCheck(BaseModel):
    """Each borehole's tests, predicted without that borehole."""

    tests: int
    boreholes: int
    site_model: CheckScore | None
    model_alone: CheckScore | None
    stratum_mean: CheckScore | None
    wins: bool | None = Field(description="Against both rivals. Null if there are too few tests.")
    verdict: str


class Flag(BaseModel):
    """Where the log, the SPTs and the tests disagree, or a test is wild."""

    code: str
    stratum: str
    message: str
    tests: list[str] = Field([], description="Keys of the evidence.")


class NextTest(BaseModel):
    key: str
    id: str | None
    borehole: str | None
    depth_m: float | None
    stratum: str
    undisturbed: bool | None
    gain: float = Field(description="The expected change of the cautious mean: 0.1 is 10%.")


class ParameterValues(BaseModel):
    """One parameter over the whole site, in `unit`."""

    target: str
    unit: str
    model_id: str
    measurement: str = Field(description="The test whose result the values describe.")
    cautious_side: Literal["lower", "upper"]
    strata: list[StratumParameters]
    check: SiteCheck
    flags: list[Flag]
    caveats: list[str] = Field(
        description="What the values bound, which corrections they lack, and who adopts them."
    )


class ParameterResults(ParameterValues):
    """With what the values rest on, and what would improve them."""

    evidence: list[EvidencePoint]
    evidence_labels: dict[str, str] = Field(description="For each `kind` of evidence.")
    next_tests: list[NextTest] = Field(description="The most useful first.")


class SiteAnalysis(BaseModel):
    product_version: str
    strata: list[SiteStratum] = Field(description="From the top down.")
    boreholes: list[Borehole]
    samples: list[SiteSample]
    parameters: dict[str, ParameterResults] = Field(description="By `target`.")
    method: list[str] = Field(description="How the values were reached, a paragraph each.")


class ProfilePoint(BaseModel):
    depth_m: float
    level_m: float | None
    stratum: str | None
    value: float | None = Field(description="Null where the soil has no such value.")
    lower: float | None
    upper: float | None
