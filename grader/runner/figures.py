"""Collecting the student's plots as a notebook would show them."""

import io
import sys
from typing import Any

MAX_FIGURES = 6
_MAX_PIXELS = 800


class Figures:
    def __init__(self) -> None:
        self._kept: list[Any] = []
        self._pyplot: Any = sys.modules.get("matplotlib.pyplot")
        if self._pyplot:
            # A plain function, since pyplot sets attributes on it.
            self._pyplot.__dict__.update(show=lambda *_, **__: self.show(), pause=lambda _: None)

    def show(self) -> None:
        """Keep the open figures and close them, so that the next plot starts a new one."""
        if self._pyplot:
            for number in self._pyplot.get_fignums():
                figure = self._pyplot.figure(number)
                if figure.axes:
                    self._kept = [*self._kept[1 - MAX_FIGURES :], figure]
            self._pyplot.close("all")

    def render(self, into: list[bytes]) -> None:
        """Append each kept figure as PNG: the ones that are done survive a time-out."""
        self.show()
        for figure in self._kept:
            png = io.BytesIO()
            dpi = min(80, _MAX_PIXELS / max(figure.get_size_inches()))
            try:
                figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
            except Exception:  # The student saw no picture either.
                continue
            into.append(png.getvalue())
