"""From options and rows to the whole, unpruned tree."""

from collections.abc import Callable

from dtviz.engine.growth import Plan, grow
from dtviz.engine.kernels.records import Split, Table
from dtviz.engine.options import Options
from dtviz.engine.preparation import policy_of, root_counts
from dtviz.engine.pruning.methods import collapse
from dtviz.engine.tree import Tree
from dtviz.engine.weights import class_weights_of, cost_matrix
from dtviz.schema import Examples, Schema


def plan_for(schema: Schema, options: Options, training: Examples, table: Table) -> Plan:
    return Plan(
        schema,
        table,
        policy_of(options, schema.target.numeric),
        class_weights_of(schema, options, root_counts(schema, options, training)),
        cost_matrix(schema, options),
        options.fitted_to(schema).choices if options.choices else (),
    )


def sparing(plan: Plan, alpha: float) -> Plan:
    """The plan that leaves out the nodes whose whole risk is too small to outlast pruning at `alpha`."""
    return plan.with_policy(least_risk=float(alpha)) if plan.policy.cart and not plan.choices else plan


def full_tree(plan: Plan, rows: Callable[[], Split], threads: int) -> tuple[Tree, int | None]:
    """As `grow` gives it, and under C4.5 collapsed."""
    tree, depth = grow(plan, rows, threads)
    return collapse(tree) if plan.policy.c45 else tree, depth
