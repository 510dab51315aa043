"""Tables, plots and pages. This layer takes arrays and knows no study."""

from analogfe.report.parts import Chart, Listing, Part, Table, interval, percent, points

__all__ = ["Chart", "Listing", "Part", "Table", "interval", "percent", "points"]
