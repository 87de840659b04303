"""The report server: the page, and each report of the catalog as JSON or CSV."""

import asyncio
import logging
from importlib.resources import files
from pathlib import Path
from typing import Any, get_origin
from urllib.parse import quote

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse

from etl.db.connections import POOL_SIZE
from etl.db.warehouse import Warehouse, timezone_of
from etl.errors import EtlError, UsageError
from etl.operations.catalog import REPORTS
from etl.reporting import formats
from etl.reporting.file_names import file_name
from etl.reporting.report import Options, Report
from etl.subjects.support import audience_file, audience_store, browserslist, targets
from etl.subjects.support.reports import SharesOptions
from etl.web import monitoring
from etl.web.access import AccessControl, SecurityHeaders
from etl.web.page import Page
from etl.web.replies import validated

log = logging.getLogger(__name__)
FORMATS = {"json": ("application/json", formats.json_text), "csv": ("text/csv", formats.csv_text)}
READING = ["GET", "HEAD"]
HEALTH = "/health"
HEALTH_SECONDS = 3
NOTES = "Report-Notes"
AUDIENCE = f"/api/{audience_file.FILE_NAME}"


def create_app(warehouse: Warehouse) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from another host.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(
        AccessControl, settings=warehouse.settings.serve, open_paths=[HEALTH], token_path=AUDIENCE
    )
    app.add_middleware(SecurityHeaders)
    # Readers queue here, where they hold no thread and cannot time out waiting for a connection.
    readers, health_checks = asyncio.Semaphore(POOL_SIZE), asyncio.Semaphore(1)

    @app.api_route(HEALTH, methods=READING)
    async def health() -> Response:
        async with health_checks:
            return await run_in_threadpool(_health, warehouse)

    @app.api_route("/usagedata", methods=READING)
    async def usagedata(request: Request) -> Response:
        return await report("usagedata", request)

    @app.api_route("/turnstile/{form}", methods=READING)
    async def online(form: str) -> Response:
        async with readers:
            return await run_in_threadpool(monitoring.reply, warehouse, form)

    @app.api_route("/api/{name}", methods=READING)
    async def report(name: str, request: Request) -> Response:
        if export := EXPORTS.get(name):
            async with readers:
                return await run_in_threadpool(export, warehouse, request)
        if name not in REPORTS:
            raise HTTPException(404, f'There is no report "{name}"; use {", ".join(REPORTS)}.')
        async with readers:
            return await run_in_threadpool(_reply, warehouse, REPORTS[name], request)

    @app.exception_handler(EtlError)
    def explain(request: Request, error: EtlError) -> Response:
        if isinstance(error, UsageError):
            return JSONResponse({"detail": str(error)}, 400)
        # The cause may name hosts and roles, which are for the operator alone.
        log.error("%s", error)
        detail = "The warehouse could not be read; the report server's log says why."
        return JSONResponse({"detail": detail}, 503)

    app.mount("/", Page(Path(str(files("etl") / "reports"))))
    return app


def _health(warehouse: Warehouse) -> Response:
    """The health check. It is public, so it says only whether the warehouse can be read."""
    try:
        with warehouse.reading(HEALTH_SECONDS) as connection:
            timezone_of(connection)
    except EtlError as error:
        log.error("%s", error)
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


def _reply(warehouse: Warehouse, report: Report, request: Request) -> Response:
    given = _parameters(report.options, request)
    form = given.pop("format", "json")
    if form not in FORMATS:
        raise UsageError(f"format: must be {' or '.join(FORMATS)}.")
    options = report.options.parse(given)
    with_notes = request.headers.get(NOTES) != "omit"
    with warehouse.reading() as connection:
        result = report.run(connection, options, with_notes=with_notes)
        name = f"{file_name(connection, report, options, result)}.csv" if form == "csv" else None
    media_type, write = FORMATS[form]
    headers = _headers(result.notes, name)
    return validated(request, "".join(write(result)), media_type, headers)


def _browserslist_stats(warehouse: Warehouse, request: Request) -> Response:
    options = SharesOptions.parse(_parameters(SharesOptions, request))
    with warehouse.reading() as connection:
        stats = browserslist.stats(connection, options)
    headers = _headers(stats.notes, browserslist.FILE_NAME)
    return validated(request, stats.text(), "application/json", headers)


def _audience(warehouse: Warehouse, request: Request) -> Response:
    options = audience_store.ExportOptions.parse(_parameters(audience_store.ExportOptions, request))
    with warehouse.reading() as connection:
        text, notes = audience_store.export(connection, options)
    return validated(request, text, "application/json", _headers(notes, audience_file.FILE_NAME))


def _targets(warehouse: Warehouse, request: Request) -> Response:
    """The build targets as one row, like a report's."""
    options = targets.TargetsOptions.parse(_parameters(targets.TargetsOptions, request))
    with warehouse.reading() as connection:
        audience = audience_store.read(connection, options)
    text = formats.to_json([targets.choose(audience, options.cover, options.tool).as_object()])
    return validated(request, text, "application/json", _headers(list(audience.notes), None))


EXPORTS = {
    browserslist.FILE_NAME: _browserslist_stats,
    audience_file.FILE_NAME: _audience,
    "targets": _targets,
}


def _headers(notes: list[str], name: str | None) -> dict[str, str]:
    headers = {NOTES: quote(" ".join(notes), safe=" ,:;/()")}
    if name:
        plain = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
        headers["Content-Disposition"] = f"attachment; {plain}"
    return headers


def _parameters(options: type[Options], request: Request) -> dict[str, Any]:
    lists = {
        field.alias or name
        for name, field in options.model_fields.items()
        if get_origin(field.annotation) is list
    }
    given: dict[str, Any] = {}
    for name in request.query_params:
        values = request.query_params.getlist(name)
        if name not in lists and len(set(values)) > 1:
            raise UsageError(f"{name}: is given more than once.")
        given[name] = values if name in lists else values[0]
    return given
