"""The names, units and choices that a form needs, so that no client has to repeat them."""

from dataclasses import asdict

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from optim.models.presets import ANFIS_PRESETS, ANN_PRESETS, Preset
from service import limits
from service.api.uploads import also_as, attachment
from service.soil.quantities import INPUTS, MOISTURE, SOIL_TYPES
from service.soil.quantity import Quantity
from service.soil.synthetic import EXAMPLE_FILE
from service.soil.targets import TARGETS
from service.training.spec import ALGORITHMS

router = APIRouter(prefix="/reference", tags=["Reference"])


class QuantityInfo(BaseModel):
    name: str
    label: str
    unit: str
    units: dict[str, float] = Field(description="A value in that unit × its factor is in `unit`.")
    lowest: float
    highest: float
    source: str
    required: bool


class TargetInfo(BaseModel):
    name: str
    quantity: QuantityInfo
    default_algorithm: str


class Reference(BaseModel):
    inputs: list[QuantityInfo]
    targets: list[TargetInfo]
    soil_types: list[str]
    algorithms: list[str]
    presets: dict[str, dict[str, Preset]] = Field(description="By `ann` or `anfis`, then by name.")
    fewest_rows: dict[str, int] = Field(description="Tested samples for `training` and a `study`.")


def _describe(quantity: Quantity) -> QuantityInfo:
    return QuantityInfo(**asdict(quantity), unit=quantity.unit, required=quantity.name == MOISTURE)


@router.get("")
async def get_reference() -> Reference:
    """Every input and target with its units and possible range, and the algorithms."""
    return Reference(
        inputs=[_describe(quantity) for quantity in INPUTS.values()],
        targets=[
            TargetInfo(
                name=name, quantity=_describe(t.quantity), default_algorithm=t.default_algorithm
            )
            for name, t in TARGETS.items()
        ],
        soil_types=list(SOIL_TYPES),
        algorithms=list(ALGORITHMS),
        presets={"ann": ANN_PRESETS, "anfis": ANFIS_PRESETS},
        fewest_rows={"training": limits.FEWEST_TRAINING_ROWS, "study": limits.FEWEST_STUDY_ROWS},
    )


@router.get("/synthetic-example.csv", response_class=Response, responses=also_as("csv"))
def download_example() -> Response:
    """Synthetic samples for trying Soilcast out. A model trained on them describes no real soil."""
    return attachment(EXAMPLE_FILE.read_bytes(), EXAMPLE_FILE.name, "csv")
