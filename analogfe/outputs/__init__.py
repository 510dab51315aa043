"""The one rule for writing files, and the seals by which a command knows its own output.

A command replaces only its own unedited output, unless it is forced, and never its input.
"""

from analogfe.outputs.rule import Outputs, require_distinct

__all__ = ["Outputs", "require_distinct"]
