"""What compiled code needs and numba lacks: named tuples by reference, prefetching, and a 0 or 1 with no jump."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
    unbox,
)

from dtviz.engine.kernels.compiler import inlined

T = TypeVar("T", bound=type)
_ZERO_ONE = np.array([0.0, 1.0])


@inlined
def one_if(condition: bool) -> float:
    """Or else 0. `float(condition)` compiles to a jump, which triples a loop's time if it cannot be predicted."""
    return float(_ZERO_ONE[int(condition)])


def by_reference(named_tuple: T) -> T:
    """For a named tuple that Python makes and kernels only read, field by field.

    numba would pass each of its arrays as seven words in every call, which is slow to run and slower to compile.
    """
    as_tuple = typeof_impl.dispatch(tuple)
    typeof_impl.register(named_tuple)(lambda value, context: _Reference(as_tuple(value, context)))
    return named_tuple


class _Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}")


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, cgutils.voidptr_t)


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(_Reference)
def _read_field(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    position = reference.target.fields.index(name)
    fields = builder.bitcast(pointer, context.get_value_type(reference.target).as_pointer())
    value = builder.load(cgutils.gep_inbounds(builder, fields, 0, position))
    return impl_ret_borrowed(context, builder, reference.target[position], value)


@unbox(_Reference)
def _lay_out(reference: _Reference, given: Any, c: Any) -> NativeValue:
    """The tuple lies on the stack for as long as the call from Python lasts."""
    native = c.unbox(reference.target, given)
    fields = cgutils.alloca_once_value(c.builder, native.value)

    def release() -> None:
        c.context.nrt.decref(c.builder, reference.target, c.builder.load(fields))
        if native.cleanup:
            native.cleanup()

    return NativeValue(c.builder.bitcast(fields, cgutils.voidptr_t), native.is_error, release)


def prefetch(array: Any) -> None:
    """Ask the processor to start loading an array's first and last elements, which will soon be read."""


@overload(prefetch, jit_options={"_nrt": False})
def _compiled_prefetch(array: Any) -> Callable[..., None]:
    def ask(array: Any) -> None:
        _prefetch_element(array, 0)
        _prefetch_element(array, len(array) - 1)

    return ask


@intrinsic
def _prefetch_element(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> None:
        element = builder.gep(context.make_array(array)(context, builder, given[0]).data, [given[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        to_read, to_keep, as_data = map(cgutils.int32_t, (0, 3, 1))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(element, cgutils.voidptr_t), to_read, to_keep, as_data])

    return types.none(array, types.intp), emit
