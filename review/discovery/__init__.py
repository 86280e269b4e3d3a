"""review.html: each drafted step with its examples, and a form that renames, merges and approves them."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...models.discovery import Discovery
from ...models.discovery.files import step_fields

PAGE = "review.html"
_HERE = Path(__file__).parent


def review_page(found: Sequence[Discovery], made: str) -> str:
    environment = Environment(loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}
    script = (_HERE / "review.js").read_text("utf-8")
    return environment.get_template(PAGE).render(
        found=found,
        made=made,
        step_fields=step_fields,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
