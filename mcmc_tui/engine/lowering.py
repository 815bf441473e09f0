"""The two operations that compiled code does in its own way: calling a model, and finding temporary room."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array

from mcmc_tui.engine.arrays import TEMPORARY_SIZE, temporary
from mcmc_tui.engine.pointer import call


@type_callable(call)
def _type_call(context: Any) -> Any:
    return lambda function, position, out, data: types.Tuple([types.int64, types.float64])


@lower_builtin(call, types.Integer, types.Array, types.Array, types.Array)
def _call_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    arguments = []
    for kind, value in zip(signature.args[1:], values[1:], strict=True):
        array = context.make_array(kind)(context, builder, value)
        arguments += [array.data, array.nitems]
    result = cgutils.alloca_once(builder, ir.DoubleType())
    arguments.append(result)
    prototype = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments])
    status = builder.call(builder.inttoptr(values[0], prototype.as_pointer()), arguments)
    return context.make_tuple(builder, signature.return_type, [status, builder.load(result)])


@type_callable(temporary)
def _type_temporary(context: Any) -> Any:
    return lambda: types.float64[::1]


@lower_builtin(temporary)
def _array_on_stack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    numbers = cgutils.alloca_once(builder, ir.DoubleType(), TEMPORARY_SIZE)
    numbers.align = 64
    size, width = (context.get_constant(types.intp, number) for number in (TEMPORARY_SIZE, 8))
    array = context.make_array(signature.return_type)(context, builder)
    populate_array(array, data=numbers, shape=[size], strides=[width], itemsize=width, meminfo=None)
    return array._getvalue()
