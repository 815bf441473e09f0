"""A rewrite that keeps single numbers out of arrays, whose allocation is most of a small PyMC model's time."""

from typing import Any

import numba
import numpy as np
import pytensor.scalar as ps
import pytensor.tensor as pt
from pytensor.compile.mode import get_mode
from pytensor.graph import Apply, Constant, Op, node_rewriter
from pytensor.graph.rewriting.basic import in2out
from pytensor.link.numba.dispatch import basic as dispatch
from pytensor.tensor.basic import ScalarFromTensor, TensorFromScalar
from pytensor.tensor.elemwise import DimShuffle, Elemwise
from pytensor.tensor.math import Sum
from pytensor.tensor.subtensor import Subtensor, get_idx_list

_AFTER_FUSION = 49.4  # and before operations are made to work in place


class Total(Op):
    """The sum of an array of floats, as a scalar."""

    __props__ = ()

    def make_node(self, *inputs: Any) -> Any:
        return Apply(self, inputs, [ps.float64()])

    def perform(self, node: Any, inputs: Any, outputs: Any) -> None:
        outputs[0][0] = inputs[0].sum()


# Without a key for each Op, the versions of PyTensor that cache a compiled graph would not.
@getattr(dispatch, "register_funcify_default_op_cache_key", dispatch.numba_funcify.register)(Total)
def _compiled_total(op: Total, **_: Any) -> Any:
    def total(array: Any) -> Any:
        return np.sum(array)

    return numba.njit(total, fastmath={"reassoc"})


def _scalar(single: Any) -> Any:
    """The one element of a tensor, taken from as far up the graph as it can be."""
    if isinstance(single, Constant):
        return ps.constant(single.data.item(), dtype=single.type.dtype)
    op, source = (single.owner.op, single.owner.inputs[0]) if single.owner else (None, single)
    if isinstance(op, TensorFromScalar):
        return source
    if isinstance(op, DimShuffle):
        return _scalar(source)
    if isinstance(op, Sum) and source.dtype == single.dtype == "float64":
        return Total()(source)
    if isinstance(op, Subtensor) and not source.owner and (source.ndim, single.ndim, single.dtype) == (1, 0, "float64"):
        (index,) = get_idx_list(single.owner.inputs, op.idx_list)
        if isinstance(index, Constant) and 0 <= index.data < (source.type.shape[0] or 0):
            return Total()(source[int(index.data) : int(index.data) + 1])
    return pt.scalar_from_tensor(single.dimshuffle(()) if single.ndim else single)


@node_rewriter([Elemwise, ScalarFromTensor])
def _keep_scalars(graph: Any, node: Any) -> Any:
    if isinstance(node.op, ScalarFromTensor):
        return [_scalar(node.inputs[0])]
    if not all(node.outputs[0].broadcastable):
        return None
    scalars = node.op.scalar_op.make_node(*map(_scalar, node.inputs)).outputs
    return [pt.shape_padleft(pt.tensor_from_scalar(scalar), node.outputs[0].ndim) for scalar in scalars]


def numba_mode() -> Any:
    one_pass = in2out(_keep_scalars, name="keep_scalars", ignore_newtrees=True)  # it would rewrite its own output
    return get_mode("NUMBA").register((one_pass, _AFTER_FUSION))
