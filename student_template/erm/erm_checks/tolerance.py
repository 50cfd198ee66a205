"""How far an answer may be from the expected value, and still be right."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

# For bfloat16, float16 and float32: an epsilon that only this type and coarser ones exceed, then
# `rtol`, `of_largest` and `at_most`.
_COARSE_FLOATS = (4e-3, 4e-2, 2e-2, 1e-1), (1e-4, 1e-2, 4e-3, 2e-2), (1e-8, 1e-4, 4e-6, 1e-3)


@dataclass(frozen=True)
class Tolerance:
    """A float may be off by `atol + rtol * abs(expected)`, and a whole number by `atol`."""

    rtol: float = 1e-6
    atol: float = 1e-9
    any_row_order: bool = False
    # A small result of large numbers keeps their rounding errors. So a coarse float may also be
    # off by a share of the largest number in its array, or by the inputs' rounding error, which
    # counts for `at_most` a share of that largest number.
    of_largest: float = 0.0
    input_error: float = 0.0
    at_most: float = 0.0
    ceiling: float = 0.0  # On both, where the largest number is only a mask.
    dtypes: bool = False  # Whether those of arrays and columns count.
    zero: float = field(default=0.0, repr=False)  # Any two numbers below it count as equal.

    @classmethod
    def for_floats(cls, epsilon: float, largest_input: float = 0.0) -> Tolerance:
        """Return the default for arithmetic in a float type with this machine epsilon."""
        for finer, rtol, share, at_most in _COARSE_FLOATS:
            if epsilon > finer:
                atol = max(cls.atol, share / 4 * min(largest_input, 1))
                error = share * largest_input
                return cls(rtol, _short(atol), False, share, _short(error), at_most)
        return cls()

    def overridden(self, rtol: float | None, atol: float | None) -> Tolerance:
        """Put an author's own values in place of the defaults."""
        if atol is not None:
            return Tolerance(self.rtol if rtol is None else rtol, atol)
        if rtol is None:
            return self
        return replace(
            self, rtol=rtol, of_largest=min(self.of_largest, rtol), at_most=min(self.at_most, rtol)
        )

    def absolute(self, largest: float) -> float:
        """Return the absolute part of what a float may be off by, beside a number this large."""
        if not self.of_largest:
            return self.atol
        inherited = min(self.input_error, self.at_most * largest)
        borrowed = max(self.of_largest * largest, inherited)
        return max(self.atol, min(borrowed, self.ceiling or borrowed))


def _short(number: float) -> float:
    """Round, so that the public tests read the same on every machine."""
    return float(f"{number:.1e}")
