"""From a rule's source to a control-flow graph of small operations on immutable values.

Lowering makes three-address code (`statements`, `loops`, `expressions`). Partial evaluation makes
the graph from that (`specialising`, `iterating`, `calls`, `objects`, `building`). `liveness` and
`regions` then keep its states small.
"""
