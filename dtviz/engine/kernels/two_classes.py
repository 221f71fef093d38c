"""The best cut for two classes, which looks at few of the cuts.

A cut is a point: the weights of the two classes on its left. Its gain is convex, so no cut in a stretch of keys gains
more than the far corners of the box around the stretch. The result is that of trying every cut in turn.
"""

from typing import NamedTuple

from dtviz.engine.kernels.compiler import inlined, tight
from dtviz.engine.kernels.native import one_if
from dtviz.engine.kernels.nodes import class_of
from dtviz.engine.kernels.records import CLASS_MASK, EPSILON, NONE, RANK_SHIFT, ROW_BITS, ROW_MASK, Array, Totals
from dtviz.engine.kernels.scan import LN2, Cut, Spacing, apart
from dtviz.engine.kernels.scores import two_class_bits

BLOCK = 8  # keys
SAMPLES = 64  # about so many cuts are tried first, to set the bar
ROUNDING = 1e-4  # bits by which a corner's gain may be off, since `xlogx` takes tiny weights as none


class Known(NamedTuple):
    """The rows whose value is known."""

    firsts: float  # their weight in each class
    seconds: float
    bits: float  # their entropy times their weight
    xlogx: Array


class Span(NamedTuple):
    """The cuts that leave enough weight on each side come after the keys `first:last`."""

    first: int
    last: int
    cuts: int


@tight
def sum_blocks(keys: Array, weight_of: Array, totals: Totals, before: Array, xlogx: Array) -> Known:
    """Write the weight of each class `before` each block of keys, and after the last."""
    first, second = totals.present[0]["label"], totals.present[-1]["label"]
    blocks = len(keys) // BLOCK
    weight = seconds = 0.0
    labels = 0
    before[0, 0] = before[0, 1] = 0.0
    for block in range(blocks):
        if totals.whole:
            for step in range(BLOCK):
                labels += keys[block * BLOCK + step] & (CLASS_MASK << ROW_BITS)
            weight += BLOCK
            seconds = ((labels >> ROW_BITS) - first * weight) / (second - first)
        else:
            more = more_seconds = 0.0
            for step in range(BLOCK):
                key = keys[block * BLOCK + step]
                more += weight_of[key & ROW_MASK]
                more_seconds += weight_of[key & ROW_MASK] * one_if(class_of(key) == second)
            weight += more
            seconds += more_seconds
        before[block + 1, 0], before[block + 1, 1] = weight - seconds, seconds
    for key in keys[blocks * BLOCK :]:
        weight += weight_of[key & ROW_MASK]
        seconds += weight_of[key & ROW_MASK] * one_if(class_of(key) == second)
    before[blocks + 1, 0], before[blocks + 1, 1] = weight - seconds, seconds
    return Known(max(weight - seconds, 0.0), seconds, two_class_bits(weight, seconds, xlogx), xlogx)


@tight
def admissible_span(keys: Array, weight_of: Array, side: float, spacing: Spacing) -> Span:
    first, last = 0, len(keys) - 1
    left, right = weight_of[keys[first] & ROW_MASK], weight_of[keys[last] & ROW_MASK]
    while first < last and side - left >= EPSILON:
        first += 1
        left += weight_of[keys[first] & ROW_MASK]
    while first < last and side - right >= EPSILON:
        last -= 1
        right += weight_of[keys[last] & ROW_MASK]
    inside = keys[first : last + 1]
    cuts = 0
    if spacing.close:
        for index in range(len(inside) - 1):
            cuts += apart(inside, index, spacing)
    else:  # the same, in a form that the compiler does several at a time
        for index in range(len(inside) - 1):
            cuts += inside[index] >> RANK_SHIFT != inside[index + 1] >> RANK_SHIFT
    return Span(first, last, cuts)


@tight
def scan_two_classes(
    keys: Array,
    weight_of: Array,
    before: Array,
    second: int,
    known: Known,
    span: Span,
    spacing: Spacing,
    tolerance: float,
    lowest: float,
    floor: float,
) -> Cut:
    """After `sum_blocks`. A cut must gain more bits than `lowest`, and one that gains at most `floor` is of no use.

    A later cut wins only by more than the tolerance, so a raised bar could change which of several close cuts is
    taken. It cannot once some cut has cleared the bar by the tolerance; until then the result is not `sure`.
    """
    floor = max(floor, _sampled_gain(keys, before, known, span, spacing, floor) - 16 * tolerance - ROUNDING)
    while True:
        sure = floor <= tolerance
        to_beat = lowest if sure else floor
        cut = Cut(NONE, span.cuts, 0.0, 0.0, 0.0)
        block, end, stride = span.first // BLOCK, (span.last + BLOCK - 1) // BLOCK, 1
        while block < end:
            stop = min(block + stride, end)
            if _all_below(known, before, block, stop, to_beat - ROUNDING):
                block, stride = stop, stride + 1 + stride // 4
                continue
            if stride > 1:
                stride //= 2
                continue
            firsts, seconds = before[block, 0], before[block, 1]
            for index in range(block * BLOCK, min(stop * BLOCK, span.last)):
                moved, is_second = weight_of[keys[index] & ROW_MASK], class_of(keys[index]) == second
                firsts += moved * one_if(not is_second)
                seconds += moved * one_if(is_second)
                if _plainly_below(known, firsts, seconds, to_beat) or index < span.first:
                    continue
                bits = _gain(known, firsts, seconds) if apart(keys, index, spacing) else to_beat
                if bits > to_beat:
                    sure |= bits > to_beat + tolerance
                    cut, to_beat = Cut(index, span.cuts, bits, 0.0, firsts + seconds), bits + tolerance
            block = stop
        if sure or cut.after == NONE:
            return cut
        floor = 0.0


@inlined
def _sampled_gain(keys: Array, before: Array, known: Known, span: Span, spacing: Spacing, floor: float) -> float:
    """The gain of one good cut: that with the highest χ² among some of those between blocks. Otherwise 0."""
    best, record = 0, 0.0
    for block in range(span.first // BLOCK + 2, span.last // BLOCK, 2 + len(keys) // (BLOCK * SAMPLES)):
        left = before[block, 0] + before[block, 1]
        excess = before[block, 1] * known.firsts - before[block, 0] * known.seconds
        sides = left * (known.firsts + known.seconds - left)
        if excess * excess > record * sides and sides > 0 and apart(keys, block * BLOCK - 1, spacing):
            best, record = block, excess * excess / sides
    if best == 0 or _plainly_below(known, before[best, 0], before[best, 1], floor):
        return 0.0
    return _gain(known, before[best, 0], before[best, 1])


@inlined
def _all_below(known: Known, before: Array, start: int, stop: int, bits: float) -> bool:
    """Whether no cut in the blocks `start:stop` gains so many bits."""
    start, stop = start & ROW_MASK, stop & ROW_MASK  # tells the compiler that they are not negative
    return _below(known, before[start, 0], before[stop, 1], bits) and _below(
        known, before[stop, 0], before[start, 1], bits
    )


@inlined
def _below(known: Known, firsts: float, seconds: float, bits: float) -> bool:
    return _plainly_below(known, firsts, seconds, bits) or _gain(known, firsts, seconds) < bits


@inlined
def _plainly_below(known: Known, firsts: float, seconds: float, bits: float) -> bool:
    """A bound that needs no logarithm.

    If no cell is off its expected weight by more than a share m, the nats gained are at most χ²(1 + min(m, 1))/2.
    """
    both, left = known.firsts + known.seconds, firsts + seconds
    right = both - left
    excess = abs(seconds * known.firsts - firsts * known.seconds)
    least = min(left, right) * min(known.firsts, known.seconds)  # m is excess / least
    scale = 2 * LN2 * bits * known.firsts * known.seconds
    return excess * excess * (least + min(excess, least)) * both < scale * left * right * least


@tight
def _gain(known: Known, firsts: float, seconds: float) -> float:
    left = firsts + seconds
    right = two_class_bits(known.firsts + known.seconds - left, known.seconds - seconds, known.xlogx)
    return known.bits - (two_class_bits(left, seconds, known.xlogx) + right)
