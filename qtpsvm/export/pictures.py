"""PNG, SVG and PDF."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from qtpsvm.export.job import Job
from qtpsvm.export.painting import canvas
from qtpsvm.export.painting.items import Sheet, Text
from qtpsvm.export.painting.lettering import UNKNOWN, runs
from qtpsvm.export.painting.sheets import content, sheets
from qtpsvm.export.presets import Preset
from qtpsvm.figures.model import Figure
from qtpsvm.links import View


def lay_out(
    job: Job, views: Sequence[View], figures: Sequence[Figure], preset: Preset
) -> list[Sheet]:
    contents = [
        content(figure, job.part, view.caption if job.values["caption"] else "")
        for view, figure in zip(views, figures, strict=True)
    ]
    laid_out, left_out = sheets(contents, preset)
    for key in left_out:
        job.remarks.append(
            f"This size has no room for the {key}. It can be exported as a part of its own."
        )
    texts = {i.text for each in laid_out for i in (*each.under, *each.over) if isinstance(i, Text)}
    if any(UNKNOWN in run.text for text in texts for run in runs(text)):
        job.remarks.append(
            "Some characters are in no installed font, and appear as question marks."
        )
    return laid_out


def sheet(job: Job, preset: Preset | None = None) -> Sheet:
    return lay_out(job, [job.view], [job.figure], preset or job.preset)[0]


def png(job: Job, preset: Preset | None = None) -> bytes:
    preset = preset or job.preset
    [pixels] = canvas.frames([sheet(job, preset)], job.background, preset.pixels)
    return as_png(pixels, job, job.view, preset)


def as_png(pixels: canvas.Pixels, job: Job, view: View, preset: Preset) -> bytes:
    info, file = PngInfo(), BytesIO()
    for key, text in (
        ("Title", job.title),
        ("Source", job.app + view.link),
        ("Software", "QTPSVM"),
    ):
        info.add_text(key, text)
    image = Image.fromarray(pixels)
    dpi = 72 * image.width / preset.width
    image = image if job.background.clear else image.convert("RGB")
    image.save(file, "PNG", pnginfo=info, dpi=(dpi, dpi), compress_level=3)
    return file.getvalue()


def svg(job: Job) -> bytes:
    about = {"Title": job.title, "Source": job.link, "Description": job.caption}
    return canvas.vector(
        sheet(job), job.background, "svg", about | {"Creator": "QTPSVM", "Date": None}
    )


def pdf(job: Job) -> bytes:
    about = {"Title": job.title, "Subject": job.link, "Keywords": job.caption}
    return canvas.vector(
        sheet(job), job.background, "pdf", about | {"Creator": "QTPSVM", "CreationDate": None}
    )
