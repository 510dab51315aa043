"""Studies: each takes a design, and returns a `Result`."""
