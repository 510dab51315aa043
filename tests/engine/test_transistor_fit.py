"""The transistor engine's equations against ngspice, from weak inversion to the supply."""

from types import SimpleNamespace

import numpy as np
import pytest

from analogfe.engine.transistor.fitting import NANO, UNCORRECTED, fit, log_current
from analogfe.process import load_process
from analogfe.spice import OPTIONS, run
from analogfe.spice.circuits import Circuit


@pytest.mark.parametrize(("name", "size"), [("c5", ("n", 3e-6, 2e-6)), ("gf180mcu", ("n", 0.22e-6, 0.28e-6))])
@pytest.mark.parametrize("vsb", [0.0, 0.7])
def test_the_fitted_current_is_that_of_ngspice(name, size, vsb):
    process, circuit = load_process(name), Circuit("sweep")
    process.add_transistor(circuit, "m", ("d", "g", "0", "b"), *size)
    top_v = process.supply_v - vsb
    sources = f"Vd d 0 0\nVg g 0 0\nVb b 0 {-vsb}\n.dc Vd 0.05 {top_v} 0.15 Vg 0.6 {top_v} 0.1"
    (plot,) = run("\n".join([str(circuit), process.model_card(), OPTIONS, sources, ".end"]), stage="sweep")
    record = fit(process.at(), size).model
    terms = SimpleNamespace(**{term: float(record[term]) for term in record.dtype.names})
    bias_v = np.array(np.broadcast_arrays(plot["v(g)"], plot["v(d)"], vsb))
    errors = log_current(terms, UNCORRECTED, bias_v)[0] - np.log(-NANO * plot["i(vd)"])
    assert np.sqrt(np.mean(errors**2)) < 0.04
