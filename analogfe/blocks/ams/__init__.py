"""The amplitude modulation spectrum of Ağcaer et al. (2015): `ideal` is their algorithm, and the rest its circuit."""

from analogfe.blocks.ams import banks, envelope, ideal, laws, otas, rectifiers  # noqa: F401
