"""From the form that a visitor sends to the transcripts in it."""

import io
from dataclasses import dataclass, field, replace
from functools import cached_property

from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.types import Message

from bench.errors import InputError
from bench.reference import Account, GenomeAsTranscripts, Reference, Transcript
from bench.reference.records import LONGEST_TRANSCRIPT
from bench.text import opened
from bench.web.choices import Choice
from bench.web.kept import Kept

MB = 10**6
MOST_SEQUENCE = 10 * MB  # unpacked
MOST_ANNOTATION = 2000 * MB  # unpacked
MOST_SENT = 100 * MB
FILE_FIELDS = ("file", "annotation")
ELSEWHERE = "The command line, m6a-bench scan, has no such limit."


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.content)

    def is_longer(self, most: int) -> bool:
        """Once unpacked, which is done a piece at a time."""
        with opened(self.stream(), self.name) as handle:
            while most >= 0 and (piece := handle.read(MB)):
                most -= len(piece)
        return most < 0


@dataclass(frozen=True, eq=False)
class Submission:
    """Input that has been read and found good."""

    transcripts: list[Transcript]
    notes: list[str]
    is_annotated: bool

    @cached_property
    def by_name(self) -> dict[str, Transcript]:
        return {transcript.name: transcript for transcript in self.transcripts}


@dataclass
class Form:
    choice: Choice
    text: str = ""
    uploads: dict[str, Upload] = field(default_factory=dict)  # by field
    problem: str = ""  # that arose in receiving it

    def read(self) -> Submission:
        if self.problem:
            raise InputError(self.problem)
        self._check_sizes()
        sequences, annotation = self._sequences(), self.uploads.get("annotation")
        reference = Reference(sequences.stream(), name=sequences.name)
        if annotation:
            reference = replace(
                reference, annotation=annotation.stream(), annotation_name=annotation.name
            )
        account = Account()
        try:
            transcripts = list(reference.read(account))
        except GenomeAsTranscripts:
            raise InputError(
                f"{sequences.name} holds a sequence of more than {LONGEST_TRANSCRIPT:,} letters, "
                "which no transcript has. This page scans transcripts, such as mRNAs. To scan a "
                "genome, use the command line, m6a-bench scan."
            ) from None
        return Submission(transcripts, account.lines(), annotation is not None)

    def _sequences(self) -> Upload:
        file = self.uploads.get("file")
        if file and self.text.strip():
            raise InputError(
                f"You gave pasted text and also the file {file.name}. Clear the text, or untick "
                "the file."
            )
        if not (file or self.text.strip()):
            raise InputError("Paste a sequence into the box, or choose a file of sequences.")
        return file or Upload("The pasted text", self.text.encode())

    def _check_sizes(self) -> None:
        if len(self.text) > MOST_SEQUENCE:
            raise InputError(_too_large("The pasted text", MOST_SEQUENCE))
        for name, most in zip(FILE_FIELDS, (MOST_SEQUENCE, MOST_ANNOTATION), strict=True):
            if (upload := self.uploads.get(name)) and upload.is_longer(most):
                del self.uploads[name]
                raise InputError(_too_large(f"Unpacked, {upload.name}", most))


async def received(request: Request, earlier: Kept[Upload]) -> Form:
    """Of too large a request only the start is parsed. The choices come first, so they survive."""
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        return {**message, "more_body": False} if size > MOST_SENT else message

    start = Request(request.scope, receive)
    async with start.form(max_files=len(FILE_FIELDS), max_part_size=2 * MOST_SENT) as fields:
        typed = {name: value for name, value in fields.items() if isinstance(value, str)}
        names = typed.keys() & {"organism", "specificity", "dataset", "predictor"}
        choice = Choice(**{name: typed[name] for name in names}, force="force" in typed)
        form = Form(choice, typed.get("text", ""))
        for name in FILE_FIELDS:
            if isinstance(file := fields.get(name), UploadFile) and file.filename:
                form.uploads[name] = Upload(file.filename, await file.read())
            elif upload := earlier.get(typed.get(f"kept_{name}")):
                form.uploads[name] = upload
            elif f"kept_{name}" in typed:
                form.problem = "A file that you sent earlier is no longer kept. Choose it again."
    if size > MOST_SENT:
        form.problem = _too_large("What you sent", MOST_SENT)
    return form


def _too_large(what: str, most: int) -> str:
    return f"{what} is larger than the limit of {most / MB:,g} MB. {ELSEWHERE}"
