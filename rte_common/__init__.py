"""What `rte_mln` and `entgraph` both need: errors, files and time expressions."""
