"""New arrays for kernels. numba would compile `np.empty` and `np.zeros` anew for each type, which is slow."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.npydecl import parse_dtype, parse_shape
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import _empty_nd_impl, _parse_shape

from dtviz.engine.kernels.records import Array


def empty(shape: int | tuple[int, ...], dtype: Any = np.float64) -> Array:
    return np.empty(shape, dtype)


def zeros(shape: int | tuple[int, ...], dtype: Any = np.float64) -> Array:
    return np.zeros(shape, dtype)


def _array_type(shape: Any, dtype: Any = None) -> Any:
    return types.Array(types.float64 if dtype is None else parse_dtype(dtype), parse_shape(shape), "C")


def _allocate_in_place_of(function: Callable[..., Array], cleared: bool) -> None:
    type_callable(function)(lambda _: _array_type)

    @lower_builtin(function, types.VarArg(types.Any))
    def allocate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        shape = _parse_shape(context, builder, signature.args[0], given[0])
        array = _empty_nd_impl(context, builder, signature.return_type, shape)
        if cleared:
            cgutils.memset(builder, array.data, builder.mul(array.itemsize, array.nitems), 0)
        return array._getvalue()


_allocate_in_place_of(empty, cleared=False)
_allocate_in_place_of(zeros, cleared=True)
