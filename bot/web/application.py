"""Put the web application together, and run it."""

import re
import sys
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from bot.listening import listener_on
from bot.web import api, pages
from bot.web.guard import LARGEST_BODY, Guard, is_loopback
from bot.web.site import Site
from db.errors import DataError, UnknownError
from nlp.analysis import analyse


def application_for(site: Site, token: str = "", public: bool = False) -> FastAPI:
    app = FastAPI(
        title="goodfork",
        version=version("goodfork"),
        description=f"A body may have {LARGEST_BODY:,} bytes. A 4xx names its cause.",
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = site
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (RequestValidationError, HTTPException, DataError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard, token=token, public=public)
    return app


def _explain(request: Request, error: Exception) -> Response:
    status, cause, headers = 503, "The data cannot be read. The log says why.", None
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        names = [part for part in fault["loc"] if isinstance(part, str)]
        status, cause = 422, ": ".join([*names[-1:], fault["msg"]])
        if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
            cause += ". If the body is JSON, send Content-Type: application/json"
    elif isinstance(error, HTTPException):
        status, cause, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, UnknownError):
        status, cause = 404, str(error)
    else:
        print(error, file=sys.stderr)
    if "text/html" in request.headers.get("accept", ""):
        return pages.page(request, "error", status, cause=cause)
    return JSONResponse({"error": cause}, status, headers)


def serve(site: Site, host: str, port: int, token: str, public: bool) -> None:
    if not (is_loopback(host) or token or public):
        raise DataError(
            f"Others could reach {host}, and many sources forbid showing reviews in public. "
            "Set GOODFORK_WEB_TOKEN, or pass --public if your data permits it."
        )
    if not re.fullmatch(r"(?:[A-Za-z0-9_-]{16,})?", token):
        raise DataError("GOODFORK_WEB_TOKEN takes 16 or more letters, digits, - and _.")
    with listener_on(host, port) as listener:
        site.conversation.warm_up()
        site.survey(site.guide)
        analyse("Good vegan food.")
        print(f"Serving at http://{f'[{host}]' if ':' in host else host}:{port}", file=sys.stderr)
        # An access log would hold questions, and so diets.
        config = uvicorn.Config(
            application_for(site, token, public), log_level="warning", access_log=False
        )
        uvicorn.Server(config).run([listener])
