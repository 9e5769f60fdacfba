"""The routes of a scan: the form, the result, one site, and their figures and download."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse, StreamingResponse

from bench.errors import InputError
from bench.reference import Transcript
from bench.sites.formats import as_text
from bench.sites.site_map import SiteMap, site_map
from bench.web import submission as limits
from bench.web.choices import Choice, Models
from bench.web.jobs import KEPT_SCANS, STEPS, Jobs, Result
from bench.web.kept import Kept
from bench.web.pages import Pages
from bench.web.pictures import map_picture, metagene_picture
from bench.web.submission import Form, Submission, Upload, received
from bench.web.view import Address, Listing, View, letter_groups, strongest_substitutions

EXAMPLE = Path(__file__).with_name("example.txt").read_text(encoding="utf-8")
KEPT_UPLOADS = 6  # of forms that were refused
SVG = "image/svg+xml"
EXPIRED = (
    f"This result has expired. The server keeps the last {KEPT_SCANS} scans, and forgets them "
    "when it stops. Please scan your sequences again."
)


def _address(
    ticket: str, choice: Annotated[Choice, Depends()], view: Annotated[View, Depends()]
) -> Address:
    return Address(ticket, choice, view)


At = Annotated[Address, Depends(_address)]


class ScanRoutes:
    def __init__(self, models: Models, page: Pages) -> None:
        self._models, self._page = models, page
        self._jobs = Jobs(models)
        self._submissions: Kept[Submission] = Kept(KEPT_SCANS)
        self._uploads: Kept[Upload] = Kept(KEPT_UPLOADS)
        self.router = APIRouter()
        self.router.post("/scan")(self.submit)
        routes: dict[str, Callable[..., Response]] = {
            "/": self.home,
            "/scan": self.home,  # the address that a refused form leaves in the browser
            "/example": self.example,
            "/scan/{ticket}": self.result,
            "/scan/{ticket}/site": self.site,
            "/scan/{ticket}/map.svg": self.map,
            "/scan/{ticket}/metagene.svg": self.metagene,
            "/scan/{ticket}/sites.tsv": self.download,
        }
        for path, route in routes.items():
            self.router.get(path)(route)

    def warm_up(self) -> None:
        """Load the libraries and compile the loops that a first visitor would wait for."""
        self._page.compile_all()
        example = Form(Choice(), EXAMPLE).read()
        results = [Result.of(example, model, Choice(force=True)) for model in self._models.ready]
        if results:
            metagene_picture(results[0].profile)

    def home(self) -> Response:
        return self._form(Form(self._models.default))

    def example(self) -> Response:
        organism = self._models.default.organism or "human"
        return self._form(Form(Choice(organism), EXAMPLE))

    async def submit(self, request: Request) -> Response:
        return await run_in_threadpool(self._accept, await received(request, self._uploads))

    def result(self, at: At) -> Response:
        submission = self._submission(at)
        try:
            job = self._jobs.of(submission, at.choice)
        except InputError as error:
            return self._show("refused.html", at, 400, error=str(error))
        if not (result := job.result):
            return self._show("progress.html", at, done=job.steps, steps=STEPS)
        is_single = len(submission.transcripts) == 1
        listing = Listing.of(result, at.view)
        if not (is_single or at.view.transcript):
            return self._show("result.html", at, result=result, listing=listing, transcript=None)
        transcript = submission.transcripts[0] if is_single else _transcript(result, at)
        sites = _sites_of(result, transcript)
        return self._show(
            "result.html",
            at,
            result=result,
            listing=listing,
            transcript=transcript,
            sites=sites,
            groups=letter_groups(transcript, sites),
        )

    def site(self, at: At, position: int) -> Response:
        result = self._finished(at)
        found, transcript = _map(result, at, position), _transcript(result, at)
        (site,) = (one for one in _sites_of(result, transcript) if one.position == position)
        return self._show(
            "site.html",
            at,
            result=result,
            site=site,
            found=found,
            strongest=strongest_substitutions(found, position),
        )

    def map(self, at: At, position: int, narrow: bool = False) -> Response:
        return Response(map_picture(_map(self._finished(at), at, position), narrow), media_type=SVG)

    def metagene(self, at: At) -> Response:
        return Response(metagene_picture(self._finished(at).profile), media_type=SVG)

    def download(self, at: At) -> Response:
        text = as_text([self._finished(at).sites])
        attachment = {"Content-Disposition": 'attachment; filename="sites.tsv"'}
        return StreamingResponse(text, 200, attachment, "text/tab-separated-values")

    def _accept(self, form: Form) -> Response:
        """Only a scan that has begun well gets a ticket, so bad input pushes out no result."""
        try:
            submission = form.read()
            self._jobs.of(submission, form.choice)
        except InputError as error:
            return self._form(form, str(error))
        ticket = self._submissions.add(submission)
        return RedirectResponse(Address(ticket, form.choice, View()).link(), 303)

    def _form(self, form: Form, error: str = "") -> Response:
        kept = {name: self._uploads.add(upload) for name, upload in form.uploads.items()}
        context = {"form": form, "kept": kept, "models": self._models, "limits": limits}
        return self._page("form.html", 400 if error else 200, error=error, **context)

    def _show(self, template: str, at: Address, status: int = 200, **context: Any) -> Response:
        return self._page(template, status, at=at, models=self._models, kept=KEPT_SCANS, **context)

    def _submission(self, at: Address) -> Submission:
        if not (submission := self._submissions.get(at.ticket)):
            raise HTTPException(404, EXPIRED)
        return submission

    def _finished(self, at: Address) -> Result:
        """While a scan is under way, its other addresses lead to its progress bar."""
        if not (result := self._jobs.of(self._submission(at), at.choice).result):
            raise HTTPException(303, headers={"Location": at.link()})
        return result


def _transcript(result: Result, at: Address) -> Transcript:
    if not (transcript := result.submission.by_name.get(at.view.transcript)):
        raise HTTPException(404, "This scan has no transcript of that name.")
    return transcript


def _sites_of(result: Result, transcript: Transcript) -> list[Any]:
    return list(result.sites[result.sites["transcript"] == transcript.name].itertuples())


def _map(result: Result, at: Address, position: int) -> SiteMap:
    return site_map(result.scanner, _transcript(result, at), position)
