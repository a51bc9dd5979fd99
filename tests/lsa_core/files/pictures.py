"""Pictures of writing and of other things, and documents in each format that hold one."""

import base64
import io
import math
import textwrap
import zipfile

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests.lsa_core.files import makers

TYPED = "The heart has four chambers, and the left side pumps blood to the rest of the body."
REST = "Valves stop blood from flowing backwards, and the lungs give it fresh oxygen. " * 8


def writing(size=(850, 1100), paper="white", ink="black", lines=99):
    image = Image.new("RGB", size, paper)
    text = "\n".join(textwrap.wrap(REST, 60)[:lines])
    ImageDraw.Draw(image).text((60, 40), text, ink, ImageFont.load_default(24), spacing=18)
    return image


def photographed():
    """Crooked, blurred and unevenly lit, on a desk."""
    page = writing(paper="#d8d0c0", ink="#303868").rotate(4, fillcolor="#604020")
    shade = Image.linear_gradient("L").resize(page.size).point(lambda level: level // 3)
    page.paste("black", mask=shade)
    return page.filter(ImageFilter.GaussianBlur(1))


def chart():
    image, font = Image.new("RGB", (900, 560), "white"), ImageFont.load_default(18)
    draw = ImageDraw.Draw(image)
    draw.text((250, 10), "Figure 1: heart rate during and after exercise", "black", font)
    for step in range(8):
        draw.line([(80, 60 + 60 * step), (860, 60 + 60 * step)], "#999")
        draw.text((30, 50 + 60 * step), str(180 - 20 * step), "black", font)
        draw.text((80 + 105 * step, 490), f"{5 * step} min", "black", font)
    draw.line([(x, 280 - 170 * math.sin(x / 90)) for x in range(80, 860)], "red", 3)
    draw.text((330, 525), "Time since the start of the run", "black", font)
    return image


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def drawn_pdf(*pages):
    """Each page is a function that draws on a canvas of US Letter."""
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(612, 792))
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def place(canvas, image, *box):
    from reportlab.lib.utils import ImageReader

    canvas.drawImage(ImageReader(image), *box)


def illustrated(suffix, image, width, height):
    """The typed sentence, and then the picture at this size in inches."""
    data = png(image)
    if suffix == "pdf":

        def page(canvas):
            canvas.drawString(72, 720, TYPED)
            place(canvas, image, 72, 700 - 72 * height, 72 * width, 72 * height)

        return drawn_pdf(page)
    if suffix == "html":
        source = f"data:image/png;base64,{base64.b64encode(data).decode()}"
        size = f'width="{96 * width}" height="{96 * height}"'
        return f'<p>{TYPED}</p><img src="{source}" {size}>'.encode()
    if suffix == "rtf":
        size = rf"\picwgoal{round(1440 * width)}\pichgoal{round(1440 * height)}"
        properties = r"{\*\picprop{\sp{\sn fFlipH}{\sv 0}}}"
        return makers.rich_text(
            rf"{TYPED}\par{{\*\shppict{{\pict{properties}{size}\pngblip {data.hex()}}}}}"
            rf"{{\nonshppict{{\pict{size}\wmetafile8 0100}}}}"
        )
    if suffix == "odt":
        frame = (
            f'<d:frame xmlns:d="d" d:width="{2.54 * width}cm" d:height="{height}in">'
            '<d:image d:href="Pictures/1.png"/></d:frame>'
        )
        file = makers.open_document("text", f"<text:p>{TYPED}</text:p><text:p>{frame}</text:p>")
        return with_parts(file, {"Pictures/1.png": data})
    drawing = (
        f'<w:inline><w:extent cx="{round(914400 * width)}" cy="{round(914400 * height)}"/>'
        '<w:blip w:embed="r1"/></w:inline>'
    )
    file = makers.word_file(f"<w:p>{makers.word_run(TYPED)}<w:r>{drawing}</w:r></w:p>")
    relations = '<R><R Id="r1" Type="relationships/image" Target="media/1.png"/></R>'
    return with_parts(file, {"word/_rels/document.xml.rels": relations, "word/media/1.png": data})


def with_parts(package, parts):
    file = io.BytesIO(package)
    with zipfile.ZipFile(file, "a") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()
