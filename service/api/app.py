"""The application factory. Nothing is built at import."""

import functools
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from service.api import openapi
from service.api.backend import Backend
from service.api.gateway import Gateway
from service.api.problems import handle_problems
from service.api.routes import datasets, health, jobs, models, predict, reference, studies
from service.api.shortcut import Shortcut
from service.settings import Settings
from service.training.spec import TrainingOptions
from service.web import pages

# A misspelt name in a request is matched against these.
_NAMED_BY_USERS = (
    predict.FileQuery,
    predict.FileForm,
    datasets.DatasetForm,
    jobs.JobsQuery,
    jobs.TrainingRequest,
    studies.StudyRequest,
    TrainingOptions,
)


def create_app(settings: Settings) -> FastAPI:
    backend = Backend(settings)
    app = FastAPIOffline(
        title="Soilcast",
        version=version("soilcast"),
        description=openapi.DESCRIPTION,
        lifespan=backend.lifespan,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        separate_input_output_schemas=False,
        # Swagger UI would otherwise send the document's address to an online validator.
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.backend = backend
    for resource in (predict, datasets, jobs, models, studies, reference, health):
        app.include_router(resource.router)
    pages.mount(app)
    handle_problems(app, [name for model in _NAMED_BY_USERS for name in model.model_fields])
    app.add_middleware(Shortcut, backend=backend)
    app.add_middleware(Gateway, backend=backend)

    generate = app.openapi
    app.openapi = functools.cache(lambda: openapi.complete(generate()))  # type: ignore[method-assign]
    return app
