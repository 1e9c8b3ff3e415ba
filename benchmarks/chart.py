"""The chart of G calls, hand-written against compiled, as SVG."""

import math
from collections.abc import Sequence
from html import escape

_LEFT, _TOP, _ROW, _DECADE, _DECADES = 170, 56, 30, 80, 7
_INK, _GRID, _PUBLISHED, _OURS = "#24292f", "#d8dee4", "#9aa4af", "#0b62c4"


def _length(calls: int) -> float:
    return _DECADE * math.log10(max(calls, 1))


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _bar(x: float, y: float, length: float, colour: str, label: str) -> str:
    box = f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.0f}" height="11" fill="{colour}"/>'
    return box + _text(x + length + 5, y + 10, label)


def draw_chart(rows: Sequence[tuple[str, int, int]]) -> str:
    """Each row is a title, the published count and ours."""
    width, bottom = _LEFT + _DECADE * _DECADES + 50, _TOP + _ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 28}" '
        f'font-family="sans-serif" font-size="11" fill="{_INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(_LEFT, 18, "G calls, on a logarithmic scale; fewer is faster"),
        _bar(_LEFT, 28, 11, _PUBLISHED, "hand-written CEAL, as published"),
        _bar(_LEFT + 230, 28, 11, _OURS, "C, compiled by secc"),
    ]
    for power in range(_DECADES + 1):
        x = _LEFT + _DECADE * power
        parts.append(f'<path d="M{x} {_TOP - 6}V{bottom}" stroke="{_GRID}"/>')
        parts.append(_text(x, bottom + 16, f"{10**power:,}", "middle"))
    for number, (title, published, ours) in enumerate(rows):
        y = _TOP + _ROW * number
        parts.append(_text(_LEFT - 8, y + 15, title, "end"))
        parts.append(_bar(_LEFT, y, _length(published), _PUBLISHED, f"{published:,}"))
        parts.append(_bar(_LEFT, y + 12, _length(ours), _OURS, f"{ours:,}"))
    return "\n".join([*parts, "</svg>", ""])
