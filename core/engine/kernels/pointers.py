"""Arrays as bare pointers, which is how helpers take them.

numba passes an array as seven values or more, and wraps each index in a test for a negative one. A pointer is one value
and has no test, so helpers are quicker to call and far quicker to compile. The caller keeps the array alive.
"""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.extending import intrinsic

#: Indexed like an array of one dimension, but with no length and no slices.
Pointer = Any


def _pointer_type(member: Any) -> Any:
    return types.CPointer(member.dtype) if isinstance(member, types.Array) else member


def _bare(_: Any, given: Any) -> Any:
    if isinstance(given, types.Array):
        result = _pointer_type(given)
    else:
        result = types.BaseTuple.from_types([_pointer_type(member) for member in given], given.instance_class)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        def stripped(kind: Any, value: Any) -> Any:
            return context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value

        if isinstance(given, types.Array):
            return stripped(given, arguments[0])
        members = [stripped(kind, builder.extract_value(arguments[0], place)) for place, kind in enumerate(given)]
        return context.make_tuple(builder, result, members)

    return result(given), generate


def _ahead(_: Any, pointer: Any, count: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]], inbounds=True)

    return pointer(pointer, types.int64), generate


def _floats_at(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(address), generate


#: A contiguous array of numbers as a pointer, or a named tuple with each such array as one.
bare = cast(Callable[[Any], Any], intrinsic(_bare))
#: The pointer that is so many items further on.
ahead = cast(Callable[[Pointer, int], Pointer], intrinsic(_ahead))
#: The float64 values that start at an address.
floats_at = cast(Callable[[int], Pointer], intrinsic(_floats_at))
