"""An assignment's form, as a browser sends it."""

from lxml import html


def fields_in(page):
    """By name. A name that several fields share has a list."""
    form = html.fromstring(f"<form>{page}</form>" if "<form" not in page else page)
    [form] = form.xpath("//form[.//*[@id='rubric']]")
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value.removeprefix("\n"))
    return {
        name: values if name.startswith("rubric-") else values[0] for name, values in fields.items()
    }


def as_shown(client, url):
    """What a browser would send back from the untouched form."""
    return fields_in(client.get(url).text)


def grid(*rows, points=("4", "3", "2", "1"), levels=()):
    """Each row is a name, or its fields."""
    fields = {
        "rubric-row": ["", *range(len(rows))],
        "rubric-points": points,
        "rubric-level": levels,
    }
    for number, row in enumerate(rows):
        row = {"name": row} if isinstance(row, str) else row
        fields |= {f"rubric-{number}-{name}": value for name, value in row.items()}
    return fields
