"""The Jinja2 set-up that the reports share with the review pages."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import jinja2
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup
from msgspec import msgpack

from grader.cache import recall, remember
from grader.reports import markup, words

TEMPLATES = Path(__file__).parent / "templates"
_MOST_FRAGMENTS = 200
_fragments: dict[tuple[object, bytes], str] = {}


class _CompiledTemplates(BytecodeCache):
    """Jinja itself checks that an entry is for the template's text, and for this Python."""

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        # This file has the options that templates are compiled with.
        parts = name, filename, jinja2.__version__, Path(__file__).read_bytes()
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(recall(bucket.key) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        remember(bucket.key, bucket.bytecode_to_string())


def _shared(macro: Callable[..., str], *facts: object) -> str:
    """Call a macro, or reuse what it made of equal facts for another page."""
    key = macro, hashlib.sha256(msgpack.encode(facts)).digest()
    if (html := _fragments.get(key)) is None:
        if len(_fragments) >= _MOST_FRAGMENTS:
            _fragments.clear()
        html = _fragments[key] = macro(*facts)
    return html


def install(environment: Environment) -> None:
    """Let `environment` import "reports/outcome.html" and use the filters that it needs."""
    loaders = [environment.loader] if environment.loader else []
    environment.loader = ChoiceLoader([*loaders, FileSystemLoader(TEMPLATES)])
    environment.globals["shared"] = _shared
    environment.filters.update(
        highlight=markup.highlight,
        image_uri=markup.image_uri,
        inline=markup.inline,
        markdown=markup.markdown,
        counted=words.counted,
        curve=words.curve,
        difference=words.difference,
        duration=words.duration,
        figure=words.figure,
        figures=words.figures,
        moment=words.moment,
        percent=words.percent,
        points=words.points,
        signed=words.signed,
        slip_days=words.slip_days,
        standing=words.standing,
        verdict=words.VERDICTS.__getitem__,
        verdict_of=words.verdict_of,
    )


@cache
def stylesheet() -> Markup:
    return Markup((TEMPLATES / "reports" / "style.css").read_text(encoding="utf-8"))


@cache
def environment() -> Environment:
    shared = Environment(
        autoescape=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
        lstrip_blocks=True,
        optimized=False,  # Folding constants takes a fifth of the time to compile, and saves none.
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    install(shared)
    return shared


def render(page: str, **values: object) -> str:
    template = environment().get_template(f"reports/{page}.html")
    return template.render(values, stylesheet=stylesheet())
