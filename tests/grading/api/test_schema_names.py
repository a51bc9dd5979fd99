from collections import Counter
from dataclasses import is_dataclass
from enum import Enum
from typing import get_args, get_type_hints

from pydantic import BaseModel

from grading.api.routes import operations


def types_in(annotation):
    yield annotation
    inner = list(get_args(annotation))
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        inner += [field.annotation for field in annotation.model_fields.values()]
    elif is_dataclass(annotation):
        inner += get_type_hints(annotation).values()
    for each in inner:
        yield from types_in(each)


def test_no_two_schemas_share_a_name_which_would_give_both_one_definition():
    models = [m for each in operations() for m in (*each.models, *each.response_models.values())]
    schemas = {
        found
        for model in models
        for found in types_in(model)
        if isinstance(found, type)
        and (issubclass(found, BaseModel | Enum) or is_dataclass(found))
        and found.__module__.startswith(("grading.", "lsa_core."))
    }
    names = Counter(schema.__name__ for schema in schemas)
    assert "WorkStatus" in names
    assert [name for name, count in names.items() if count > 1] == []
