"""Collecting the student's plots as a notebook would show them."""

import io
import sys
from collections import deque
from typing import Any

MAX_FIGURES = 50
_MAX_PIXELS = 800
_MAX_BYTES = 6 * 2**20  # For all of them: the judge refuses a much larger reply.


class PlotCollector:
    def __init__(self) -> None:
        self._kept: deque[Any] = deque(maxlen=MAX_FIGURES)
        self._count = 0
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
                    self._kept.append(figure)
                    self._count += 1
            self._pyplot.close("all")

    def forget(self) -> None:
        self._kept.clear()
        self._count = 0

    def render(self, into: list[bytes]) -> None:
        """Fill an empty list with a PNG for each figure, or b"" where it was not rendered.

        The list is the caller's, so that those which are done survive a time-out.
        """
        self.show()
        into += [b""] * self._count
        for back, figure in enumerate(reversed(self._kept), 1):
            png = io.BytesIO()
            dpi = min(80, _MAX_PIXELS / max(figure.get_size_inches()))
            try:
                figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 3})
            except Exception:  # The student saw no picture either.
                continue
            if sum(map(len, into)) + png.tell() <= _MAX_BYTES:
                into[-back] = png.getvalue()
