"""Functions that only kernels call, compiled as part of the kernel.

numba's own way optimises each function and turns it into machine code, together with all that it calls. A helper
five calls down then goes through LLVM six times, which is over a third of a first launch.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


class _Unfinished(JITCodeLibrary):
    """Code that is only ever linked into other code."""

    def _optimize_functions(self, _: object) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def helper(function: Function, inline: bool = False) -> Function:
    """Takes every whole number as int64, so that it is compiled once."""

    @cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        flags: Any = compiler.Flags()
        target = cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
        flags.error_model, flags.forceinline = "numpy", inline
        library = cast(Any, _Unfinished)(target.codegen(), function.__name__)
        return compiler.compile_extra(cpu_target.typing_context, target, function, arguments, None, flags, {}, library)

    def call(_: object, *given: Any) -> Any:
        result = compiled(
            tuple(types.int64 if isinstance(one, types.Integer) else types.unliteral(one) for one in given)
        )

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            context.add_linking_libs([result.library])
            return context.call_internal(builder, result.fndesc, signature, arguments)

        return result.signature, generate

    # numba matches a call's arguments to this signature, less its first parameter.
    parameters = inspect.signature(call).parameters["_"], *inspect.signature(function).parameters.values()
    cast(Any, call).__signature__ = inspect.Signature(parameters)
    return cast(Function, intrinsic(call))


def inlined(function: Function) -> Function:
    """A helper in a hot loop, where passing its arguments would cost more than its work."""
    return helper(function, inline=True)
