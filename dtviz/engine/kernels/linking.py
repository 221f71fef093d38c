"""Lets kernels call plain functions, which are optimised and made into machine code once, as part of the kernel.

numba's `register_jitable` would finish each on its own, and again within every caller, which takes twice as long.
If numba renames a step that is replaced here, compiling is merely slower.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonRewrites
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import lower_builtin


class _Linked(JITCodeLibrary):
    """A kernel's code with its helpers', which is optimised as a whole and not also function by function."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._final_module.data_layout

    def add_ir_module(self, module: Any) -> None:
        if module.name == "wrapper":  # it only unpacks Python's arguments, and is an eighth of the code
            for function in module.functions:
                if not function.is_declaration:
                    function.attributes.add("noinline")
                    function.attributes.add("optnone")
        super().add_ir_module(module)

    def add_linking_library(self, library: Any) -> None:
        super().add_linking_library(library)
        if isinstance(library, _Unfinished):
            self._linking_libraries += library._linking_libraries


class _Unfinished(_Linked):
    """A helper's code. What it calls is left for the kernel to link."""

    def finalize(self) -> None:
        self._finalized = True


class KernelCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        self.state.library = _Linked(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return list(super().define_pipelines())


class _HelperCompiler(compiler.Compiler):
    """Without the steps for comprehensions, closures and whole-array arithmetic, which helpers do not use."""

    def define_pipelines(self) -> list[Any]:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        (steps,) = super().define_pipelines()
        steps.passes = [step for step in steps.passes if step[0] not in (InlineClosureLikes, NopythonRewrites)]
        return [steps]


class _Flags(compiler.Flags):
    """numba looks these up for each operator that it types, and would read every option by name to compare them."""

    def __hash__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Flags) and self._values == other._values


def link_into_kernels(function: Callable[..., Any], counts_references: bool, inline: bool = False) -> None:
    @cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        flags = _Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = counts_references, "numpy", inline
        contexts = cpu_target.typing_context, cpu_target.target_context
        result = compiler.compile_extra(*contexts, function, arguments, None, flags, {}, pipeline_class=_HelperCompiler)
        return result._replace(type_annotation=None, metadata=None)  # most of its memory

    class Typing(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: tuple[Any, ...], _: object) -> Any:
            return compiled(tuple(map(types.unliteral, arguments))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)
